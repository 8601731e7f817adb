import * as vscode from 'vscode';
import { WATCHED_GLOBS } from '../../server/protocol/configuration-globs.ts';
import { workspaceFolders } from '../folders.ts';
import type { FileChange, ServerLink } from '../server-link.ts';
import { isConfiguration } from './documents.ts';

/** A checkout changes many files at once. */
const GATHER_MS = 50;

/** Tells the server and the views when configuration changes on disk. Idle until the server runs. */
export class ConfigurationWatch implements vscode.Disposable {
  private readonly changes = new vscode.EventEmitter<void>();
  readonly onDidChange = this.changes.event;

  private readonly watchers = new Map<string, vscode.Disposable>();
  private readonly subscriptions: vscode.Disposable;
  private gathered: FileChange[] = [];
  private hasChanged = false;
  private timer?: NodeJS.Timeout;

  constructor(private readonly server: ServerLink) {
    this.subscriptions = vscode.Disposable.from(
      server.onDidStart(() => this.watchAll()),
      vscode.workspace.onDidChangeWorkspaceFolders(() => this.watchers.size > 0 && this.watchAll()),
      // A folder that didn't exist is noticed only some seconds after it is made.
      vscode.workspace.onDidSaveTextDocument((document) => {
        if (isConfiguration(document)) this.report(document.uri);
      }),
    );
  }

  report(uri: vscode.Uri, kind: FileChange['kind'] = 'changed'): void {
    this.hasChanged = true;
    this.forward({ uri, kind });
  }

  dispose(): void {
    clearTimeout(this.timer);
    vscode.Disposable.from(this.subscriptions, ...this.watchers.values()).dispose();
  }

  private forward(change: FileChange): void {
    this.gathered.push(change);
    this.timer ??= setTimeout(() => {
      this.timer = undefined;
      void this.server.sendFileChanges(this.gathered.splice(0));
      if (this.hasChanged) this.changes.fire();
      this.hasChanged = false;
    }, GATHER_MS);
  }

  /** A folder that comes or goes is reported alone, and may hold an include or a hook's script. */
  private watchFolders(): vscode.Disposable {
    const watcher = vscode.workspace.createFileSystemWatcher('**/*', false, true, false);
    const forwardAs = (kind: FileChange['kind']) => (uri: vscode.Uri) => {
      const mayBeFolder = /\/[^./]+$/.test(uri.path);
      if (mayBeFolder && !/\/(\.git|node_modules)\//.test(uri.path)) this.forward({ uri, kind });
    };
    watcher.onDidCreate(forwardAs('created'));
    watcher.onDidDelete(forwardAs('deleted'));
    return watcher;
  }

  private async watchAll(): Promise<void> {
    if (this.watchers.size === 0) this.watchers.set('folders', this.watchFolders());
    for (const glob of WATCHED_GLOBS) this.watch(glob, glob);
    const folders = workspaceFolders().map(({ path }) => path);
    for (const folder of folders.length > 0 ? folders : [undefined]) {
      const { places = [] } = await this.server.request('oxagen/outerPlaces', { folder });
      for (const { base, glob } of places) {
        this.watch(`${base}/${glob}`, new vscode.RelativePattern(vscode.Uri.file(base), glob));
      }
    }
  }

  private watch(name: string, pattern: vscode.GlobPattern): void {
    if (this.watchers.has(name)) return;
    const watcher = vscode.workspace.createFileSystemWatcher(pattern);
    watcher.onDidCreate((uri) => this.report(uri, 'created'));
    watcher.onDidChange((uri) => this.report(uri, 'changed'));
    watcher.onDidDelete((uri) => this.report(uri, 'deleted'));
    this.watchers.set(name, watcher);
  }
}
