// The changes in one workspace that the person has neither kept nor undone. A file is only ever
// compared with what it holds now, so nothing old can be laid over newer work.
import { dirname } from 'node:path';
import { Failure } from '../../core/failure.ts';
import { shorten } from '../../core/text.ts';
import type { Workspace } from '../../core/workspace.ts';
import type { FileChange } from '../../protocol/log.ts';
import type { FileReview, ReviewUpdate, Verdict } from '../../protocol/review-requests.ts';
import { applyUndo, contentOf } from '../../workspace/checkpoints/undo.ts';
import { realPath } from '../../workspace/real-path.ts';
import type { Comparison } from './file.ts';
import type { PlacedHunk } from './hunks.ts';
import { Ledger } from './ledger.ts';
import { type Change, type Note, type ReviewState, ReviewStore } from './store.ts';

const LONGEST_NOTE = 2000;

export interface ReviewParts {
  /** Backed by the editor. */
  workspace: Workspace;
  publish(update: ReviewUpdate): void;
}

export class Review {
  private readonly state: ReviewState;
  private readonly ledger: Ledger;
  /** The files in which somebody else was last seen to have changed the agent's lines. */
  private readonly disturbed = new Set<string>();
  private queue: Promise<unknown> = Promise.resolve();

  private constructor(
    private readonly parts: ReviewParts,
    private readonly store: ReviewStore,
  ) {
    this.state = store.state;
    this.ledger = new Ledger(parts.workspace.root, store.state);
  }

  static async open(parts: ReviewParts): Promise<Review> {
    const store = new ReviewStore(parts.workspace.root);
    store.catchUp();
    return new Review(parts, store);
  }

  refresh(paths?: string[]): Promise<void> {
    return this.inTurn(async () => {
      if (!paths) this.ledger.dropStale();
      const { files, withdrawn } = this.state;
      const asked = new Set(paths ?? [...files.keys(), ...withdrawn.keys()]);
      const followed = [...asked].filter((path) => this.ledger.follows(path));
      if (await this.noteReturns(followed)) await this.commit(followed);
      else await this.publish(followed);
    });
  }

  record(author: string, changes: FileChange[], by: 'edit' | 'command'): Promise<void> {
    return this.inTurn(async () => {
      this.ledger.dropStale();
      for (const change of changes) {
        const isBehindBuffer = by === 'command' && this.parts.workspace.isUnsaved?.(change.path);
        await this.ledger.add(change, [author], isBehindBuffer);
        await this.relist(change.path);
      }
      await this.commit(changes.map(({ path }) => path));
    });
  }

  /** What a rewind took back leaves the review, and what undoing one brings back returns to it. */
  followRewind(changes: FileChange[], time: number): Promise<void> {
    return this.inTurn(async () => {
      const followed = changes.filter(({ path }) => this.ledger.follows(path));
      for (const { path, after } of followed) {
        await this.ledger.rewind(path, after, time);
        await this.relist(path);
      }
      if (followed.length > 0) await this.commit(followed.map(({ path }) => path));
    });
  }

  followMoves(moves: { from: string; to: string }[]): Promise<void> {
    return this.inTurn(async () => {
      const paths = moves.flatMap(({ from, to }) => this.ledger.move(from, to));
      if (paths.length > 0) await this.commit(paths);
    });
  }

  /** Returns the files that were left as they are, because their review is out of date. */
  decide(verdict: Verdict, path?: string, hunkId?: string): Promise<string[]> {
    return this.inTurn(async () => {
      const isCreated = (each: string): number => Number(!this.state.files.get(each)?.base);
      // Deleting comes first, since a file may have taken the place of a folder.
      const paths = this.tracked(path === undefined ? undefined : [path]).sort(
        (a, b) => isCreated(b) - isCreated(a),
      );
      const skipped: string[] = [];
      // After a move, the new file is the only copy until the old one is back.
      const sparesNew = verdict === 'undo' && (await this.hasStuckDeletion(paths));
      try {
        for (const each of paths) {
          if (verdict === 'keep') await this.keep(each, hunkId);
          else if (sparesNew && isCreated(each)) skipped.push(this.nameOf(each));
          else if (!(await this.undo(each, hunkId))) skipped.push(this.nameOf(each));
        }
      } finally {
        if (paths.length > 0) await this.commit(paths);
      }
      return skipped;
    });
  }

  original(path: string): Promise<string | undefined> {
    return this.inTurn(async () => (await this.compare(path))?.originalText());
  }

  /** What the person did to a conversation's changes. `settled` waits for its commands' changes. */
  async takeNotes(author: string, settled: () => Promise<void>): Promise<Note[]> {
    const disturbed = [...this.disturbed].filter((path) =>
      this.state.files.get(path)?.authors.includes(author),
    );
    if (disturbed.length === 0 && !this.state.notes.has(author)) return [];
    await settled();
    return this.inTurn(async () => {
      for (const path of disturbed) await this.noteDisturbance(path);
      const notes = this.state.notes.get(author) ?? [];
      this.state.notes.delete(author);
      await this.commit(disturbed);
      return notes;
    });
  }

  /** Resolves once all that was asked for so far is stored. */
  async idle(): Promise<void> {
    await this.queue;
  }

  private async hasStuckDeletion(paths: string[]): Promise<boolean> {
    for (const path of paths) {
      if (!this.state.files.get(path)?.agent && !(await this.compare(path))) return true;
    }
    return false;
  }

  private async keep(path: string, hunkId?: string): Promise<void> {
    const known = this.state.files.get(path);
    const comparison = hunkId === undefined ? undefined : await this.compare(path);
    if (!known || !comparison) return void this.state.files.delete(path);
    this.ledger.keep(path, known, comparison, hunkIn(comparison, hunkId));
  }

  private async undo(path: string, hunkId?: string): Promise<boolean> {
    const known = this.state.files.get(path);
    const comparison = await this.compare(path);
    // Through a folder that has become a link, the path would lead to some other file.
    if (!known || !comparison || (await realPath(dirname(path))) !== dirname(path)) return false;
    const hunk = hunkId === undefined ? undefined : hunkIn(comparison, hunkId);
    const { state } = hunk ?? comparison;
    if (state !== 'intact') return state === 'reverted';

    const hunks = hunk ? [hunk] : comparison.hunksThatAre('intact');
    const { base, agent, now } = comparison.contents;
    const restored = comparison.taking('now', 'base', hunks);
    // A new file that the person has added to would be left with their lines and nothing else.
    if (!base && restored && !hunk) return false;
    const kind = !hunk && base && base.kind !== agent?.kind ? base.kind : (now ?? base)?.kind;
    const wanted = restored && { ...restored, kind };
    await applyUndo(this.parts.workspace, { path, action: 'restore', current: now, wanted });

    const name = this.nameOf(path);
    if (!wanted) this.note(path, known, `The user undid your creation of ${name}. It is deleted.`);
    else if (!now) this.note(path, known, `The user undid your deletion of ${name}. It is back.`);
    else
      this.note(
        path,
        known,
        `The user undid this in ${name}:\n${comparison.patchTo('base', hunks)}`,
      );
    this.ledger.withdraw(path, known, comparison, hunk ? hunks : comparison.hunks);
    return true;
  }

  private async noteDisturbance(path: string): Promise<void> {
    const known = this.state.files.get(path);
    const comparison = await this.compare(path);
    if (!known || !comparison) return;
    const name = this.nameOf(path);
    if (comparison.state === 'edited' && !known.wasEditTold) {
      known.wasEditTold = true;
      this.note(
        path,
        known,
        `The user changed what you wrote in ${name}. Read it before you edit it.`,
      );
    }
    const reverted = comparison.hunksThatAre('reverted');
    if (reverted.length === 0 && comparison.state !== 'reverted') return;
    this.note(
      path,
      known,
      `The user took back changes to ${name}:\n${comparison.patchTo('base', reverted)}`,
    );
    this.ledger.withdraw(path, known, comparison, reverted);
  }

  /** Lists again what has come back into a file, and returns those changes. */
  private async relist(path: string): Promise<Change[]> {
    if (!this.state.withdrawn.has(path) || this.isBehindBuffer(path)) return [];
    return contentOf(this.parts.workspace, path).then(
      (now) => this.ledger.relist(path, now),
      () => [],
    );
  }

  /** Resolves to whether anything has come back into those files. */
  private async noteReturns(paths: string[]): Promise<boolean> {
    let hasReturns = false;
    for (const path of paths) {
      const [returned] = await this.relist(path);
      if (!returned) continue;
      hasReturns = true;
      const text = `An earlier change of yours is back in ${this.nameOf(path)}. Read it before you edit it.`;
      this.note(path, returned, text);
    }
    return hasReturns;
  }

  private note(path: string, { authors }: Change, text: string): void {
    for (const author of authors) {
      const notes = this.state.notes.get(author) ?? [];
      notes.push({ path, text: shorten(text.replace(/:\n$/, '.'), LONGEST_NOTE) });
      this.state.notes.set(author, notes);
    }
  }

  private isBehindBuffer(path: string): boolean {
    return !!this.state.files.get(path)?.isBehindBuffer && !!this.parts.workspace.isUnsaved?.(path);
  }

  /** Undefined when the file can't be compared: a copy was pruned, or it can't be read. */
  private async compare(path: string): Promise<Comparison | undefined> {
    const known = this.state.files.get(path);
    if (!known || this.isBehindBuffer(path)) return undefined;
    known.isBehindBuffer = undefined;
    return this.ledger.compare(known, contentOf(this.parts.workspace, path));
  }

  private tracked(paths?: string[]): string[] {
    return paths?.filter((path) => this.state.files.has(path)) ?? [...this.state.files.keys()];
  }

  private nameOf(path: string): string {
    return this.parts.workspace.display(path);
  }

  private async commit(paths: string[]): Promise<void> {
    let others: string[] = [];
    try {
      others = await this.store.save();
    } finally {
      // What can't be stored is still shown.
      await this.publish([...new Set([...paths, ...others])]);
    }
  }

  private async publish(paths: string[]): Promise<void> {
    const update: ReviewUpdate = { files: [], settled: [] };
    for (const path of paths) {
      const review = await this.look(path);
      if (review) update.files.push(review);
      else update.settled.push(path);
    }
    if (paths.length > 0) this.parts.publish(update);
  }

  private async look(path: string): Promise<FileReview | undefined> {
    this.disturbed.delete(path);
    const known = this.state.files.get(path);
    if (!known) return undefined;
    const comparison = await this.compare(path);
    const name = this.nameOf(path);
    if (!comparison)
      return { path, name, kind: 'changed', added: 0, removed: 0, isOutdated: true, hunks: [] };
    const isUntold = comparison.state === 'edited' && !known.wasEditTold;
    if (isUntold || [comparison, ...comparison.hunks].some(({ state }) => state === 'reverted'))
      this.disturbed.add(path);
    return comparison.review(path, name);
  }

  private inTurn<Result>(work: () => Promise<Result>): Promise<Result> {
    const done = this.queue.then(() => this.publish(this.store.catchUp())).then(work);
    this.queue = done.catch(() => {});
    return done;
  }
}

function hunkIn(comparison: Comparison, id: string | undefined): PlacedHunk {
  const hunk = comparison.hunks.find((each) => comparison.idOf(each) === id);
  if (hunk) return hunk;
  const message = 'That change has just been replaced, so nothing was done.';
  throw new Failure({ code: 'usage', message, hint: 'Look at the file again.' });
}
