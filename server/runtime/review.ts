// The changes in one workspace that the person has neither kept nor undone. A file is only ever
// compared with what it holds now, so nothing old can be laid over newer work.
import { dirname } from 'node:path';
import { Failure } from '../core/failure.ts';
import { shorten } from '../core/text.ts';
import type { Workspace } from '../core/workspace.ts';
import type { FileChange, FileState } from '../protocol/log.ts';
import type { FileReview, ReviewUpdate, Verdict } from '../protocol/review-requests.ts';
import { BlobStore } from '../workspace/checkpoints/blob-store.ts';
import { applyUndo, type Content, contentOf } from '../workspace/checkpoints/undo.ts';
import { realPath } from '../workspace/real-path.ts';
import { Comparison } from './review-file.ts';
import type { PlacedHunk } from './review-hunks.ts';
import {
  loadReview,
  type Note,
  type Pending,
  type ReviewState,
  saveReview,
} from './review-store.ts';

const LONGEST_NOTE = 2000;

export interface ReviewParts {
  /** Backed by the editor. */
  workspace: Workspace;
  publish(update: ReviewUpdate): void;
}

export class Review {
  private readonly store: BlobStore;
  /** The files in which somebody else was last seen to have changed the agent's lines. */
  private readonly disturbed = new Set<string>();
  private queue: Promise<unknown> = Promise.resolve();

  private constructor(
    private readonly parts: ReviewParts,
    private readonly state: ReviewState,
  ) {
    this.store = new BlobStore(parts.workspace.root);
  }

  static async open(parts: ReviewParts): Promise<Review> {
    return new Review(parts, await loadReview(parts.workspace.root));
  }

  refresh(paths?: string[]): Promise<void> {
    return this.inTurn(() => this.publish(this.tracked(paths)));
  }

  record(author: string, changes: FileChange[], by: 'edit' | 'command'): Promise<void> {
    return this.inTurn(async () => {
      for (const { path, before, after } of changes) {
        const known = this.state.files.get(path);
        const keepsKind = known?.agent && before?.kind === after?.kind;
        this.track(path, {
          base: known ? await this.baseUnder(known, before, ['intact']) : before,
          agent: after && keepsKind ? { ...after, kind: known.agent?.kind } : after,
          authors: [...new Set([...(known?.authors ?? []), author])],
          time: Date.now(),
          isBehindBuffer: by === 'command' && this.parts.workspace.isUnsaved?.(path),
        });
      }
      await this.commit(changes.map(({ path }) => path));
    });
  }

  /** What a rewind took back leaves the review, and the rest of it stays. */
  followRewind(changes: FileChange[], time: number): Promise<void> {
    return this.inTurn(async () => {
      const paths: string[] = [];
      for (const { path, after } of changes) {
        const known = this.state.files.get(path);
        if (!known || known.time >= time) continue;
        const base = await this.baseUnder(known, after, ['intact', 'edited']);
        this.track(path, { ...known, base, agent: after, time });
        paths.push(path);
      }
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
    const kept = comparison.taking('base', 'agent', [hunkIn(comparison, hunkId)]);
    this.track(path, { ...known, base: this.stored(kept, known.base ?? known.agent) });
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
    if (hunk) this.forget(path, known, comparison, hunks);
    else this.state.files.delete(path);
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
    this.forget(path, known, comparison, reverted);
  }

  /** Those hunks are no longer among the agent's changes. */
  private forget(path: string, known: Pending, comparison: Comparison, hunks: PlacedHunk[]): void {
    const agent = this.stored(comparison.taking('agent', 'base', hunks), known.agent);
    if (hunks.length === comparison.hunks.length) this.state.files.delete(path);
    else this.track(path, { ...known, agent });
  }

  private note(path: string, { authors }: Pending, text: string): void {
    for (const author of authors) {
      const notes = this.state.notes.get(author) ?? [];
      notes.push({ path, text: shorten(text.replace(/:\n$/, '.'), LONGEST_NOTE) });
      this.state.notes.set(author, notes);
    }
  }

  /** The baseline for a file that has come to hold `state`: others' edits become part of it. */
  private async baseUnder(
    known: Pending,
    state: FileState | undefined,
    stillPending: PlacedHunk['state'][],
  ): Promise<FileState | undefined> {
    if (state?.blob === known.agent?.blob) return known.base;
    const comparison = await this.against(known, this.load(state));
    if (!comparison || comparison.hunks.length === 0) return state;
    const base = comparison.taking('now', 'base', comparison.hunksThatAre(...stillPending));
    return this.stored(base, known.base);
  }

  /** Undefined when the file can't be compared: a copy was pruned, or it can't be read. */
  private async compare(path: string): Promise<Comparison | undefined> {
    const known = this.state.files.get(path);
    if (!known || (known.isBehindBuffer && this.parts.workspace.isUnsaved?.(path)))
      return undefined;
    known.isBehindBuffer = undefined;
    return this.against(known, contentOf(this.parts.workspace, path));
  }

  private against(known: Pending, present: Promise<Content>): Promise<Comparison | undefined> {
    return Promise.all([this.load(known.base), this.load(known.agent), present]).then(
      ([base, agent, now]) => Comparison.of({ base, agent, now }),
      () => undefined,
    );
  }

  private async load(state: FileState | undefined): Promise<Content> {
    const bytes = state && (await this.store.get(state.blob));
    if (state && !bytes) throw new Error('The copy was pruned.');
    return bytes && { bytes, kind: state?.kind };
  }

  private stored(content: Content, like: FileState | undefined): FileState | undefined {
    return content && { blob: this.store.put(content.bytes), kind: like?.kind };
  }

  private track(path: string, pending: Pending): void {
    const { base, agent } = pending;
    if (base?.blob === agent?.blob && base?.kind === agent?.kind) this.state.files.delete(path);
    else this.state.files.set(path, pending);
  }

  private tracked(paths?: string[]): string[] {
    return paths?.filter((path) => this.state.files.has(path)) ?? [...this.state.files.keys()];
  }

  private nameOf(path: string): string {
    return this.parts.workspace.display(path);
  }

  private async commit(paths: string[]): Promise<void> {
    await saveReview(this.parts.workspace.root, this.state);
    await this.publish(paths);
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
    const done = this.queue.then(work);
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
