import { join } from 'node:path';
import * as vscode from 'vscode';

/** A commit or a fetch moves several refs in a row. */
const SETTLE_MS = 300;
/** One by one, since a recursive watch is left to the workspace's, which can miss `.git`. */
const REF_FOLDERS = ['refs/heads', 'refs/remotes/origin'].flatMap((folder) => [
  folder,
  `${folder}/oxagen/steering`,
]);

/** Tells when a branch moves in any of some repositories. */
export class RefWatch {
  private readonly watchers = new Map<string, vscode.Disposable>();
  private timer?: NodeJS.Timeout;
  private isDisposed = false;

  constructor(private readonly onMove: () => void) {}

  watch(gitFolders: string[]): void {
    if (this.isDisposed) return;
    const folders = gitFolders.flatMap((git) => REF_FOLDERS.map((refs) => join(git, refs)));
    for (const folder of folders) {
      if (this.watchers.has(folder)) continue;
      const watcher = vscode.workspace.createFileSystemWatcher(
        new vscode.RelativePattern(vscode.Uri.file(folder), '*'),
      );
      for (const on of [watcher.onDidCreate, watcher.onDidChange, watcher.onDidDelete])
        on((uri) => this.note(uri));
      this.watchers.set(folder, watcher);
    }
  }

  dispose(): void {
    this.isDisposed = true;
    clearTimeout(this.timer);
    for (const watcher of this.watchers.values()) watcher.dispose();
  }

  private note({ path }: vscode.Uri): void {
    if (path.endsWith('.lock')) return;
    clearTimeout(this.timer);
    this.timer = setTimeout(this.onMove, SETTLE_MS);
  }
}
