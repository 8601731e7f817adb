// Which of the agent's changes await review, and which have gone from their file unkept. Those are
// remembered, because Ctrl+Z or undoing a rewind can bring them back. No file is touched here.
import { sep } from 'node:path';
import type { FileChange, FileState } from '../../protocol/log.ts';
import { BlobStore } from '../../workspace/checkpoints/blob-store.ts';
import type { Content } from '../../workspace/checkpoints/undo.ts';
import { Comparison, searchable, type Trace, textIn } from './file.ts';
import { linesOf, type PlacedHunk } from './hunks.ts';
import type { Change, Pending, ReviewState } from './store.ts';

const MOST_WITHDRAWN = 100;
const WITHDRAWN_FOR_MS = 24 * 60 * 60 * 1000;

const isEmpty = ({ base, agent }: Change): boolean =>
  base?.blob === agent?.blob && base?.kind === agent?.kind;

export class Ledger {
  private readonly store: BlobStore;
  private readonly traces = new WeakMap<Change, Trace[]>();

  constructor(
    root: string,
    private readonly state: ReviewState,
  ) {
    this.store = new BlobStore(root);
  }

  follows(path: string): boolean {
    return this.state.files.has(path) || this.state.withdrawn.has(path);
  }

  /** Undefined when a copy was pruned, or the file can't be read. */
  compare(change: Change, now: Content | Promise<Content>): Promise<Comparison | undefined> {
    return Promise.all([this.load(change.base), this.load(change.agent), now]).then(
      ([base, agent, now]) => Comparison.of({ base, agent, now }),
      () => undefined,
    );
  }

  async add(change: FileChange, authors: string[], isBehindBuffer?: boolean): Promise<void> {
    const { path, before, after } = change;
    const known = this.state.files.get(path);
    const keepsKind = known?.agent && before?.kind === after?.kind;
    if (known) await this.rememberLost(path, known, after);
    this.track(path, {
      base: known ? await this.baseUnder(known, before) : before,
      agent: after && keepsKind ? { ...after, kind: known.agent?.kind } : after,
      authors: [...new Set([...(known?.authors ?? []), ...authors])],
      time: Date.now(),
      isBehindBuffer,
    });
  }

  /** A rewind at `time` left the file as `after`. One that is heard of again changes nothing. */
  async rewind(path: string, after: FileState | undefined, time: number): Promise<void> {
    const known = this.state.files.get(path);
    if (!known || known.time >= time) return;
    await this.rememberLost(path, known, after);
    this.track(path, { ...known, base: await this.baseUnder(known, after), agent: after, time });
  }

  /** Returns the old and new paths. A path that has a review of its own keeps that. */
  move(from: string, to: string): string[] {
    const { files, withdrawn } = this.state;
    const moved: string[] = [];
    for (const [path, known] of [...files]) {
      const target = to + path.slice(from.length);
      const isMoved = path === from || path.startsWith(from + sep);
      if (!isMoved || files.has(target)) continue;
      files.delete(path);
      files.set(target, known);
      for (const change of withdrawn.get(path) ?? []) this.remember(target, change);
      withdrawn.delete(path);
      moved.push(path, target);
    }
    return moved;
  }

  keep(path: string, known: Pending, comparison: Comparison, hunk: PlacedHunk): void {
    this.track(path, { ...known, base: this.baseWith(known, comparison, [hunk]) });
  }

  /** Those hunks have gone from the file. */
  withdraw(path: string, known: Pending, comparison: Comparison, hunks: PlacedHunk[]): void {
    const gone = this.partOf(known, comparison, hunks);
    this.remember(path, gone);
    this.track(path, { ...known, agent: gone.base });
  }

  /** Whatever was withdrawn and is in the file again awaits review again. Returns those changes. */
  async relist(path: string, now: Content): Promise<Change[]> {
    const text = searchable(linesOf((await textIn(now))?.text ?? '', '\n'));
    const isAbsent = ({ needed, barred }: Trace): boolean =>
      !text.includes(needed) || (barred !== undefined && text.includes(barred));
    const returned: Change[] = [];
    for (const change of this.state.withdrawn.get(path)?.toReversed() ?? []) {
      if (this.traces.get(change)?.every(isAbsent)) continue;
      const comparison = await this.compare(change, now);
      if (!comparison) continue;
      if (comparison.hunks.length > 0) this.traces.set(change, comparison.traces);
      if (!comparison.isPresent) continue;

      const hunks = comparison.hunksThatAre('intact');
      this.forget(path, change);
      if (hunks.length < comparison.hunks.length)
        this.remember(path, { ...change, base: this.baseWith(change, comparison, hunks) });
      const after = this.stored(now, change.agent);
      if (await this.isListed(path, change, after)) continue;
      const before = this.stored(comparison.taking('now', 'base', hunks), change.base);
      await this.add({ path, before, after }, change.authors);
      returned.push(change);
    }
    return returned;
  }

  /** Long after, the same text is more likely the person's own work than an undo. */
  dropStale(): void {
    for (const [path, changes] of this.state.withdrawn) {
      if (this.state.files.has(path)) continue;
      for (const change of changes)
        if (Date.now() - change.time > WITHDRAWN_FOR_MS) this.forget(path, change);
    }
  }

  /** A change that the file has and its baseline lacks is under review already. */
  private async isListed(path: string, change: Change, state?: FileState): Promise<boolean> {
    const known = this.state.files.get(path);
    if (!known || known.agent?.blob !== state?.blob) return false;
    return !(await this.compare(change, this.load(known.base)))?.isPresent;
  }

  /** Remembers the pending hunks that a file doesn't have once it holds `state`. */
  private async rememberLost(path: string, known: Pending, state?: FileState): Promise<void> {
    const comparison = await this.compare(known, this.load(state));
    if (!comparison) return;
    const lost = comparison.hunksThatAre('edited', 'reverted');
    if (lost.length > 0 || comparison.state !== 'intact')
      this.remember(path, this.partOf(known, comparison, lost));
  }

  private remember(path: string, change: Change): void {
    const others = (this.state.withdrawn.get(path) ?? []).filter(
      ({ base, agent }) => base?.blob !== change.base?.blob || agent?.blob !== change.agent?.blob,
    );
    this.state.withdrawn.set(path, [...others, change].slice(-MOST_WITHDRAWN));
  }

  private forget(path: string, change: Change): void {
    const others = this.state.withdrawn.get(path)?.filter((each) => each !== change) ?? [];
    if (others.length > 0) this.state.withdrawn.set(path, others);
    else this.state.withdrawn.delete(path);
  }

  /** Those hunks as a change of their own. */
  private partOf(known: Pending, comparison: Comparison, hunks: PlacedHunk[]): Change {
    const { agent, authors } = known;
    const isAll = hunks.length === comparison.hunks.length;
    const base = isAll ? known.base : this.stored(comparison.taking('agent', 'base', hunks), agent);
    return { base, agent, authors, time: Date.now() };
  }

  private baseWith(change: Change, comparison: Comparison, hunks: PlacedHunk[]): Change['base'] {
    return this.stored(comparison.taking('base', 'agent', hunks), change.base ?? change.agent);
  }

  /** The baseline for a file that has come to hold `state`: others' edits become part of it. */
  private async baseUnder(known: Pending, state?: FileState): Promise<FileState | undefined> {
    if (state?.blob === known.agent?.blob) return known.base;
    const comparison = await this.compare(known, this.load(state));
    if (!comparison || comparison.hunks.length === 0) return state;
    const base = comparison.taking('now', 'base', comparison.hunksThatAre('intact'));
    return this.stored(base, known.base);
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
    if (isEmpty(pending)) this.state.files.delete(path);
    else this.state.files.set(path, pending);
  }
}
