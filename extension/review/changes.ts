// The editor's copy of what awaits review, kept in step with the server and the files.
import { basename, dirname } from 'node:path';
import * as vscode from 'vscode';
import type { FileReview, ReviewUpdate } from '../../server/protocol/review-requests.ts';
import { workspaceFolders } from '../folders.ts';
import type { ServerLink } from '../server-link.ts';
import { entryPathOf, pathOf, realPathOf } from './documents.ts';

const HAS_CHANGES = 'hasChangesToReview';
const TYPING_PAUSE_MS = 80;

export class Changes {
  private readonly files = new Map<string, FileReview>();
  /** Files whose changes were taken back stay here, because they can come back. */
  private readonly followed = new Set<string>();
  private readonly followedNames = new Set<string>();
  private readonly touched = new Set<string>();
  private readonly emitter = new vscode.EventEmitter<string[]>();
  /** Fires with the paths whose review has changed. */
  readonly onDidChange = this.emitter.event;
  private caughtUp = Promise.resolve();
  private timer: NodeJS.Timeout | undefined;
  private watcher: vscode.Disposable | undefined;

  constructor(
    private readonly server: ServerLink,
    private readonly memento: vscode.Memento,
  ) {}

  register(): vscode.Disposable {
    const subscriptions = vscode.Disposable.from(
      this.server.onDidReview((update) => this.apply(update)),
      this.server.onDidStart(() => this.refresh()),
      vscode.workspace.onDidChangeTextDocument(({ document }) => this.touch(pathOf(document))),
      vscode.workspace.onDidCloseTextDocument((document) => this.touch(pathOf(document))),
      vscode.workspace.onDidChangeWorkspaceFolders(() => this.refresh()),
      vscode.workspace.onDidRenameFiles((event) => this.followMoves(event)),
      // The watcher misses what is excluded from it, or is outside the workspace.
      vscode.window.onDidChangeActiveTextEditor((editor) =>
        this.touch(editor && pathOf(editor.document)),
      ),
      { dispose: () => this.watcher?.dispose() },
    );
    if (this.memento.get(HAS_CHANGES)) this.server.start();
    return subscriptions;
  }

  get all(): FileReview[] {
    return [...this.files.values()].sort((a, b) => (a.path < b.path ? -1 : 1));
  }

  at(path: string | undefined): FileReview | undefined {
    return path === undefined ? undefined : this.files.get(path);
  }

  /** Resolves once the hunks' lines allow for everything that has been typed. */
  catchUp(): Promise<void> {
    clearTimeout(this.timer);
    // One at a time: a large file takes longer to compare than the next key does to come.
    this.caughtUp = this.caughtUp.then(async () => {
      const paths = [...this.touched];
      this.touched.clear();
      if (paths.length > 0) await this.refresh(paths);
    });
    return this.caughtUp;
  }

  private apply({ files, settled }: ReviewUpdate): void {
    for (const file of files) this.files.set(file.path, file);
    for (const path of settled) this.files.delete(path);
    const paths = [...files.map(({ path }) => path), ...settled];
    for (const path of paths) {
      this.followed.add(path);
      this.followedNames.add(basename(path));
    }
    this.watcher ??= this.watch();
    const hasChanges = this.files.size > 0;
    if (this.memento.get(HAS_CHANGES) !== hasChanges)
      void this.memento.update(HAS_CHANGES, hasChanges);
    this.emitter.fire(paths);
  }

  private watch(): vscode.Disposable {
    const watcher = vscode.workspace.createFileSystemWatcher('**');
    const changed = (uri: vscode.Uri): void => {
      if (this.files.size > 0 || this.followedNames.has(basename(uri.fsPath)))
        this.touch(realPathOf(uri));
    };
    watcher.onDidCreate(changed);
    watcher.onDidChange(changed);
    // A deleted folder is reported without its files.
    watcher.onDidDelete(({ fsPath }) => {
      const name = basename(fsPath);
      for (const path of this.followed)
        if (basename(path) === name || dirname(path).includes(name)) this.touch(path);
    });
    return watcher;
  }

  private followMoves({ files }: vscode.FileRenameEvent): void {
    if (this.files.size === 0) return;
    const moves = files
      .filter(({ oldUri, newUri }) => oldUri.scheme === 'file' && newUri.scheme === 'file')
      .map(({ oldUri, newUri }) => ({ from: entryPathOf(oldUri), to: entryPathOf(newUri) }));
    this.server
      .request('oxagen/moved', { moves })
      .catch((error) => this.server.log.warn(`${error}`));
  }

  private touch(path: string | undefined): void {
    if (path === undefined || !this.followed.has(path)) return;
    this.touched.add(path);
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.catchUp(), TYPING_PAUSE_MS);
  }

  private async refresh(paths?: string[]): Promise<void> {
    if (!this.server.isStarted) return;
    const folders = workspaceFolders().map(({ path }) => path);
    await this.server
      .request('oxagen/review', { folders, paths })
      .catch((error) => this.server.log.warn(`${error}`));
  }
}
