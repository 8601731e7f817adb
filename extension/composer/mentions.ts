// What `@` offers for the letters typed after it.
import { basename, join } from 'node:path';
import * as vscode from 'vscode';
import type { Mention } from '../../webview/composer/messages.ts';
import { workspaceFolders } from '../folders.ts';
import type { ServerLink } from '../server-link.ts';
import { withLines } from './chips.ts';
import { problemCount } from './problems.ts';
import type { TerminalRuns } from './terminal-runs.ts';
import { type Lines, splitLines } from './typed-mentions.ts';

const MOST_SHOWN = 50;
/** Some languages give only the line of a symbol's name. This many then stand for its body. */
const SYMBOL_LINES = 40;

function fileMention(path: string, name: string, lines?: Lines): Mention {
  const ranged = (text: string): string =>
    lines ? withLines(text, lines.first, lines.last) : text;
  const text = ranged(name);
  const label = ranged(basename(name) + (name.endsWith('/') ? '/' : ''));
  const source = { kind: 'file' as const, label: text, path, lines };
  const icon = name.endsWith('/') ? 'folder' : 'file';
  return { label, icon, description: label === text ? undefined : name, text, source };
}

async function symbolMentions(query: string): Promise<Mention[]> {
  const symbols = await vscode.commands.executeCommand<vscode.SymbolInformation[]>(
    'vscode.executeWorkspaceSymbolProvider',
    query,
  );
  return symbols
    .filter(({ location }) => location.uri.scheme === 'file')
    .slice(0, MOST_SHOWN)
    .map(({ name, location: { uri, range } }) => {
      const first = range.start.line + 1;
      const last = range.isSingleLine ? first + SYMBOL_LINES - 1 : range.end.line + 1;
      const file = fileMention(uri.fsPath, vscode.workspace.asRelativePath(uri), { first, last });
      return { ...file, label: name, icon: 'symbol-method', description: file.text, text: name };
    });
}

export class Mentions implements vscode.Disposable {
  private watcher?: vscode.FileSystemWatcher;
  private changedAt = 0;

  constructor(
    private readonly server: ServerLink,
    private readonly terminal: TerminalRuns,
  ) {}

  async find(query: string, folder?: string): Promise<Mention[]> {
    if (query.startsWith('#')) return symbolMentions(query.slice(1));
    const named = this.named(query.toLowerCase());
    const [files, resources] = await Promise.all([
      this.files(query),
      this.resources(query, folder),
    ]);
    return [...named, ...files, ...resources];
  }

  dispose(): void {
    this.watcher?.dispose();
  }

  private named(query: string): Mention[] {
    const isAsked = (name: string): boolean => name.startsWith(query);
    const named: Mention[] = [];
    if (isAsked('problems')) {
      const description = `Errors and warnings: ${problemCount()}`;
      named.push({
        label: 'Problems',
        icon: 'warning',
        description,
        text: 'problems',
        source: { kind: 'problems' },
      });
    }
    if (isAsked('diff') || isAsked('git')) {
      const source = { kind: 'diff' as const, label: 'Git diff' };
      const description = 'Changes since the last commit';
      named.push({ label: source.label, icon: 'diff', description, text: 'diff', source });
    }
    if (isAsked('terminal')) {
      for (const { id, command } of this.terminal.recent.slice(0, query ? undefined : 1)) {
        const source = { kind: 'terminal' as const, runId: id };
        named.push({
          label: 'Terminal',
          icon: 'terminal',
          description: command,
          text: 'terminal',
          source,
        });
      }
    }
    if (isAsked('symbols'))
      named.push({
        label: 'Symbols',
        icon: 'symbol-method',
        description: 'Type # and a name',
        text: '#',
      });
    return named;
  }

  /** Those of MCP servers. */
  private async resources(query: string, folder?: string): Promise<Mention[]> {
    const { resources = [] } = await this.server.request('oxagen/mcp/resources', { folder, query });
    return resources.map(({ server, uri, name, isTemplate }) => {
      const text = `${server}:${uri}`;
      // The person types the rest, and the server reads the mention from the message.
      if (isTemplate)
        return { label: name, icon: 'plug', description: text, text: text.replace(/\{.*/, '') };
      const source = { kind: 'resource' as const, label: text, server, uri };
      return { label: name, icon: 'plug', description: text, text, source };
    });
  }

  private async files(typed: string): Promise<Mention[]> {
    this.watcher ??= this.watchFiles();
    const { name: query, lines } = splitLines(typed);
    const folders = workspaceFolders();
    const found = await Promise.all(
      folders.map(async ({ name, path: folder }) => {
        const prefix = folders.length > 1 ? `${name}/` : '';
        const { paths = [], problem } = await this.server.request('oxagen/findPaths', {
          folder,
          query: query.startsWith(prefix) ? query.slice(prefix.length) : query,
          changedAt: this.changedAt,
        });
        if (problem) this.server.log.warn(`Files of ${name} are not listed: ${problem.message}`);
        return paths.map(({ path, rank }) => ({
          rank,
          path: join(folder, path),
          name: prefix + path,
        }));
      }),
    );
    return found
      .flat()
      .filter(({ name }) => !(lines && name.endsWith('/')))
      .sort((a, b) => a.rank - b.rank)
      .slice(0, MOST_SHOWN)
      .map(({ path, name }) => fileMention(path, name, lines));
  }

  private watchFiles(): vscode.FileSystemWatcher {
    const watcher = vscode.workspace.createFileSystemWatcher('**', false, true, false);
    const note = ({ path }: vscode.Uri): void => {
      if (!path.includes('/.git/')) this.changedAt = Date.now();
    };
    watcher.onDidCreate(note);
    watcher.onDidDelete(note);
    return watcher;
  }
}
