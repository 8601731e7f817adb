// Keeps the code graph up with the files, from when the chat is first shown.
import * as vscode from 'vscode';
import type { GraphWork } from '../../server/protocol/graph.ts';
import { workspaceFolders } from '../folders.ts';
import type { ServerLink } from '../server-link.ts';

/** Save All and a checkout change many files in a row. */
const SETTLE_MS = 1000;
/** Fewer are done before a word about them could be read. */
const MANY_FILES = 50;

export class Indexing {
  private readonly item = vscode.window.createStatusBarItem('oxagen.indexing');
  private readonly running = new Map<string, NonNullable<GraphWork['progress']>>();
  private readonly heads = new Map<string, vscode.Disposable>();
  private readonly due = new Set<string>();
  private readonly subscriptions: vscode.Disposable;
  private timer?: NodeJS.Timeout;
  private isStarted = false;

  constructor(private readonly server: ServerLink) {
    const { workspace } = vscode;
    this.item.name = 'Oxagen Indexing';
    this.item.tooltip = 'Oxagen is building the code graph. Nothing waits for it.';
    this.item.command = 'oxagen.searchGraph';
    this.subscriptions = vscode.Disposable.from(
      this.item,
      server.onGraphWork((work) => this.show(work)),
      server.onDidReset(() => {
        this.running.clear();
        this.item.hide();
      }),
      workspace.onDidSaveTextDocument(({ uri }) => this.noteFiles([uri])),
      workspace.onDidDeleteFiles(({ files }) => this.noteFiles(files)),
      workspace.onDidRenameFiles(({ files }) => this.noteFiles(files.map(({ newUri }) => newUri))),
      workspace.onDidChangeWorkspaceFolders(({ added }) =>
        this.noteFiles(added.map(({ uri }) => uri)),
      ),
      workspace.onDidGrantWorkspaceTrust(() => this.noteAll()),
    );
  }

  start(): void {
    if (this.isStarted) return;
    this.isStarted = true;
    this.noteAll();
  }

  dispose(): void {
    clearTimeout(this.timer);
    vscode.Disposable.from(this.subscriptions, ...this.heads.values()).dispose();
  }

  private noteAll(): void {
    for (const { path } of workspaceFolders()) this.note(path);
  }

  private noteFiles(files: readonly vscode.Uri[]): void {
    for (const file of files) {
      const folder = vscode.workspace.getWorkspaceFolder(file)?.uri;
      if (folder?.scheme === 'file') this.note(folder.fsPath);
    }
  }

  private note(folder: string): void {
    if (!this.isStarted) return;
    this.due.add(folder);
    clearTimeout(this.timer);
    this.timer = setTimeout(() => {
      for (const { path } of workspaceFolders()) {
        if (this.due.has(path))
          this.update(path).catch((error) => this.server.log.warn(`${error}`));
      }
      this.due.clear();
    }, SETTLE_MS);
  }

  private async update(folder: string): Promise<void> {
    const { gitFolder } = await this.server.request('oxagen/updateGraph', { folder });
    if (!gitFolder || this.heads.has(folder)) return;
    // A checkout writes HEAD; a pull, a merge or a reset writes ORIG_HEAD.
    const watcher = vscode.workspace.createFileSystemWatcher(
      new vscode.RelativePattern(vscode.Uri.file(gitFolder), '{HEAD,ORIG_HEAD}'),
    );
    for (const on of [watcher.onDidCreate, watcher.onDidChange]) on(() => this.note(folder));
    this.heads.set(folder, watcher);
  }

  private show({ job, root, progress }: GraphWork): void {
    if (job !== 'index') return;
    if (progress) this.running.set(root, progress);
    else this.running.delete(root);
    const sum = (key: 'done' | 'total'): number =>
      [...this.running.values()].reduce((all, each) => all + (each[key] ?? 0), 0);
    if (sum('total') < MANY_FILES) {
      this.item.hide();
      return;
    }
    this.item.text = `$(sync~spin) Indexing ${Math.floor((100 * sum('done')) / sum('total'))}%`;
    this.item.show();
  }
}
