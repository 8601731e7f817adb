// One file's review: its content before the agent's changes, after them, and now.
import { hash } from 'node:crypto';
import { formatBytes } from '../../core/text.ts';
import type { FileReview, ReviewHunk } from '../../protocol/review-requests.ts';
import { lineEndOf, occurrences } from '../../tools/editing/lines.ts';
import { patchBetween } from '../../tools/editing/patch.ts';
import { type Content, isSame } from '../../workspace/checkpoints/undo.ts';
import { type DecodedText, decodeText } from '../../workspace/encoding.ts';
import { digestOf } from '../../workspace/places.ts';
import {
  bare,
  distance,
  linesOf,
  newWords,
  type PlacedHunk,
  placeHunks,
  replaced,
  sizeOf,
  textOf,
  within,
} from './hunks.ts';

const MOST_REMOVED_LINES = 200;
const LONGEST_REMOVED_LINE = 500;

type Side = 'base' | 'agent' | 'now';
type Contents = Record<Side, Content>;
type Text = DecodedText & { lines: string[]; lineEnd: string };

/** No file reads as an empty one. Undefined for a link or a binary file. */
export async function textIn(content: Content): Promise<DecodedText | undefined> {
  if (content?.kind === 'link') return undefined;
  return decodeText(content?.bytes ?? Buffer.alloc(0));
}

function described(content: Content, isText: boolean): string {
  if (!content) return '';
  const { bytes, kind } = content;
  if (kind === 'link') return `A link to ${bytes}\n`;
  // Two versions of one size would otherwise look the same.
  const checksum = hash('sha256', bytes).slice(0, 12);
  return `${isText ? 'A text' : 'A binary'} file of ${formatBytes(bytes.length)}\nSHA-256 ${checksum}…\n`;
}

/** A hunk can't be in a text that lacks `needed` or has `barred`. Looking is cheaper than a diff. */
export interface Trace {
  needed: string;
  barred?: string;
}

/** With an LF on both sides of each line, so that only whole lines match. */
export const searchable = (lines: string[]): string => `\n${lines.map(bare).join('\n')}\n`;

export class Comparison {
  /** Empty when the file can only be taken whole. */
  readonly hunks: PlacedHunk[];

  private constructor(
    readonly contents: Contents,
    private readonly texts: Partial<Record<Side, Text>>,
  ) {
    const { base, agent, now } = texts;
    const hasLines = base && agent && now && contents.agent && contents.now;
    this.hunks = hasLines ? placeHunks(base.lines, agent.lines, now.lines) : [];
  }

  static async of(contents: Contents): Promise<Comparison> {
    const texts = await Promise.all([contents.base, contents.agent, contents.now].map(textIn));
    const ends = texts.map((decoded) => lineEndOf(decoded?.text ?? ''));
    const [base, agent, now] = texts.map((decoded, index) => {
      // A text of one line has no line end to go by.
      const lineEnd = ends[index] ?? ends.findLast(Boolean) ?? '\n';
      return decoded && { ...decoded, lineEnd, lines: linesOf(decoded.text, lineEnd) };
    });
    return new Comparison(contents, { base, agent, now });
  }

  get state(): PlacedHunk['state'] {
    const { base, agent, now } = this.contents;
    if (this.hunks.length > 0) {
      if (this.hunksThatAre('edited').length > 0) return 'edited';
      return this.hunksThatAre('intact').length > 0 ? 'intact' : 'reverted';
    }
    const isModeChanged = base?.kind !== agent?.kind && now?.kind === agent?.kind;
    if (isSame(now, base) && !isModeChanged) return 'reverted';
    return isSame(now, agent) ? 'intact' : 'edited';
  }

  hunksThatAre(...states: PlacedHunk['state'][]): PlacedHunk[] {
    return this.hunks.filter(({ state }) => states.includes(state));
  }

  /** It stays the same while the person types elsewhere, and never comes to mean other lines. */
  idOf(hunk: PlacedHunk): string {
    const identity = [hunk.agent.start, this.lines('base', hunk), this.lines('agent', hunk)];
    return digestOf(JSON.stringify(identity)).slice(0, 16);
  }

  /** The content of one side, with those hunks as they are on another. */
  taking(side: Side, from: Side, hunks: PlacedHunk[]): Content {
    const text = this.texts[side];
    if (!text || this.hunks.length === 0) return this.contents[from];
    const result = textOf(this.spliced(side, from, hunks));
    const source = this.contents[from];
    const hasOthersEdits = side === 'now' && !isSame(this.contents.now, this.contents.agent);
    const isAll = hunks.length === this.hunks.length && !hasOthersEdits;
    // All of it was taken: that includes its encoding and line ends, or that there was no file.
    const isSource = hunks.length > 0 && result === this.texts[from]?.text;
    const bytes = text.encode(result);
    const keepsOwnEncoding = side === 'now' && bytes !== undefined && this.wasReencoded;
    if (isAll || (isSource && !keepsOwnEncoding))
      return source && { ...source, kind: this.contents[side]?.kind };
    return { bytes: bytes ?? Buffer.from(result), kind: this.contents[side]?.kind };
  }

  /** Somebody saved the file in another encoding after the agent wrote it. */
  private get wasReencoded(): boolean {
    const { agent, now } = this.texts;
    const bytes = agent && now?.encode(agent.text);
    return !bytes || !this.contents.agent?.bytes.equals(bytes);
  }

  get traces(): Trace[] {
    const base = this.texts.base?.lines ?? [];
    const whole = searchable(base);
    return this.hunks.map((hunk) => {
      const old = searchable(base.slice(Math.max(hunk.base.start - 1, 0), hunk.base.end + 1));
      const isDeletion = sizeOf(hunk.agent) === 0;
      return {
        needed: isDeletion ? '' : searchable(this.lines('agent', hunk)),
        barred: isDeletion && occurrences(whole, old) === 1 ? old : undefined,
      };
    });
  }

  /** Whether the file has any of the change. */
  get isPresent(): boolean {
    const { base, now } = this.texts;
    if (!base || !now || this.hunks.length === 0) return this.state === 'intact';
    // Among repeated lines, a hunk that is gone can look intact. Undoing it leads further away.
    const undone = this.spliced('now', 'base', this.hunksThatAre('intact'));
    return distance(base.lines, undone) < distance(base.lines, now.lines);
  }

  async originalText(): Promise<string> {
    const original = this.taking('now', 'base', this.hunksThatAre('intact', 'edited'));
    return (await textIn(original))?.text ?? '';
  }

  /** What going from the agent's version of those hunks to another side's amounts to. */
  patchTo(side: Side, hunks: PlacedHunk[]): string {
    const { agent } = this.texts;
    if (!agent || hunks.length === 0) return '';
    return patchBetween(agent.text, textOf(this.spliced('agent', side, hunks))).patch;
  }

  /** Undefined when there is nothing to review. */
  review(path: string, name: string): FileReview | undefined {
    if (this.state === 'reverted') return undefined;
    const { base, agent } = this.contents;
    const pending = this.hunksThatAre('intact', 'edited');
    const hunks = pending.map((hunk) => this.shown(hunk));
    const total = (side: Side): number =>
      pending.reduce((sum, hunk) => sum + sizeOf(hunk[side]), 0);
    const deletedLines = this.texts.base?.text.match(/[^\n]*\n|[^\n]+/g)?.length ?? 0;
    return {
      path,
      name,
      kind: !base ? 'created' : agent ? 'changed' : 'deleted',
      added: total('agent'),
      removed: !agent ? deletedLines : base ? total('base') : 0,
      isOutdated: this.state === 'edited',
      summary: this.summary,
      hunks,
    };
  }

  private get summary(): FileReview['summary'] {
    const { texts, contents } = this;
    if (texts.base && texts.agent && texts.now) return undefined;
    return {
      type: Object.values(contents).some((each) => each?.kind === 'link') ? 'Link' : 'Binary',
      before: described(contents.base, !!texts.base),
      now: described(contents.now, !!texts.now),
    };
  }

  private shown(hunk: PlacedHunk): ReviewHunk {
    const removed = this.contents.base ? this.lines('base', hunk) : [];
    const isOutdated = hunk.state === 'edited';
    return {
      id: this.idOf(hunk),
      line: hunk.now.start,
      added: sizeOf(hunk.now),
      removed: removed.length,
      removedText: removed
        .slice(0, MOST_REMOVED_LINES)
        .map((line) => bare(line).slice(0, LONGEST_REMOVED_LINE)),
      words: isOutdated ? [] : newWords(removed, this.lines('now', hunk), hunk.now.start),
      isOutdated,
    };
  }

  private spliced(side: Side, from: Side, hunks: PlacedHunk[]): string[] {
    const { lines = [], lineEnd } = this.texts[side] ?? {};
    const fitted = (line: string): string =>
      lineEnd === this.texts[from]?.lineEnd ? line : bare(line) + lineEnd;
    return replaced(
      lines,
      hunks.map((hunk) => [hunk[side], this.lines(from, hunk).map(fitted)]),
    );
  }

  private lines(side: Side, hunk: PlacedHunk): string[] {
    return within(this.texts[side]?.lines ?? [], hunk[side]);
  }
}
