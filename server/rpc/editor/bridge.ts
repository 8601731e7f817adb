// The editor's open files and the review of each workspace folder, over the LSP connection.
import type { Connection } from 'vscode-languageserver/node';
import { messageOf, problemOf } from '../../core/failure.ts';
import type { Workspace } from '../../core/workspace.ts';
import { REVIEW_NOTIFICATION, type ReviewRequests } from '../../protocol/review-requests.ts';
import type { EventBatch, Outcome } from '../../protocol/rpc.ts';
import type { Review } from '../../runtime/review/review.ts';
import type { TurnEditor } from '../../runtime/run-workspace.ts';
import { realPath } from '../../workspace/real-path.ts';
import { turnEditor } from './turn.ts';
import { type Editor, editorWorkspace } from './workspace.ts';

export class EditorBridge {
  readonly editor: Editor;
  private readonly reviews = new Map<string, Promise<Review>>();

  constructor(private readonly connection: Connection) {
    this.editor = {
      openFiles: new Map(),
      ask: (method, params) => connection.sendRequest(method, params),
    };
    this.serve('oxagen/openFiles', async ({ files }) => {
      this.editor.openFiles = new Map(files.map(({ path, isDirty }) => [path, isDirty]));
      return {};
    });
    this.serve('oxagen/review', async ({ folders, paths }) => {
      for (const folder of folders)
        await (await this.reviewOf(await realPath(folder))).refresh(paths);
      return {};
    });
    this.serve('oxagen/moved', async ({ moves }) => {
      await this.inEach((review) => review.followMoves(moves));
      return {};
    });
    this.serve('oxagen/decide', async ({ verdict, path, hunk }) => {
      const skipped = (await this.inEach((review) => review.decide(verdict, path, hunk))).flat();
      if (skipped.length === 0) return {};
      const message = `Not undone, because the review is out of date: ${skipped.join(', ')}.`;
      const hint = 'Newer or unsaved work is in the way. Compare the versions, and edit by hand.';
      return { problem: { code: 'usage', message, hint } };
    });
    this.serve('oxagen/original', async ({ path }) => {
      const texts = await this.inEach((review) => review.original(path));
      return { text: texts.find((text) => text !== undefined) };
    });
  }

  /** For an undo or a rewind: it sees unsaved text, changes it in the editor and never formats. */
  async workspaceIn(root: string): Promise<Workspace> {
    const { localWorkspace } = await import('../../workspace/local-workspace.ts');
    return editorWorkspace(localWorkspace(root, {}), this.editor);
  }

  forTurn(root: string, conversationId: string): TurnEditor {
    const { editor, onFailure } = this;
    return turnEditor({ editor, conversationId, review: () => this.reviewOf(root), onFailure });
  }

  observe({ events }: EventBatch): void {
    for (const event of events) {
      if (event.type !== 'change' || event.by !== 'rewind') continue;
      this.inEach((review) => review.followRewind(event.files, event.time)).catch(this.onFailure);
    }
  }

  async close(): Promise<void> {
    // An editor that is closing answers nothing more.
    this.editor.openFiles = new Map();
    await this.inEach((review) => review.idle());
  }

  private readonly onFailure = (error: unknown): void =>
    this.connection.console.error(`The review could not be updated: ${messageOf(error)}`);

  private reviewOf(root: string): Promise<Review> {
    const open = async (): Promise<Review> =>
      (await import('../../runtime/review/review.ts')).Review.open({
        workspace: await this.workspaceIn(root),
        publish: (update) => void this.connection.sendNotification(REVIEW_NOTIFICATION, update),
      });
    const review = this.reviews.get(root) ?? open();
    this.reviews.set(root, review);
    return review;
  }

  private inEach<Result>(work: (review: Review) => Promise<Result>): Promise<Result[]> {
    return Promise.all([...this.reviews.values()].map((review) => review.then(work)));
  }

  private serve<Name extends keyof ReviewRequests>(
    name: Name,
    handle: (params: ReviewRequests[Name]['params']) => Promise<ReviewRequests[Name]['result']>,
  ): void {
    this.connection.onRequest(
      name,
      (params: ReviewRequests[Name]['params']): Promise<Outcome> =>
        handle(params).catch((error) => ({ problem: problemOf(error) })),
    );
  }
}
