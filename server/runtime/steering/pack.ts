// Chooses the records that fit, the most relevant first.
import type { PublishedRecord } from '../../config/steering/published.ts';
import { byCodeUnit } from '../../core/text.ts';
import { type CutReason, type Delivery, FORCES, tokensOf } from '../../protocol/steering.ts';
import { piecesOf, presentRecords } from './present.ts';

const BYTES_PER_TOKEN = 4;
const GAP = '\n\n'.length;

export interface Packed {
  text: string;
  given: PublishedRecord[];
  cuts: [PublishedRecord, CutReason][];
}

/** By force, then a repository's own before the workspace's, then the newest. */
export const byRank = (a: PublishedRecord, b: PublishedRecord): number =>
  FORCES.indexOf(a.fields.force) - FORCES.indexOf(b.fields.force) ||
  Number(b.fields.scope === 'repository') - Number(a.fields.scope === 'repository') ||
  b.time - a.time ||
  byCodeUnit(a.fields.id ?? a.fields.lineage, b.fields.id ?? b.fields.lineage);

/** Goes through `records` in order, and skips each that doesn't fit in `room` tokens. */
export function pack(
  records: PublishedRecord[],
  room: number,
  isGiven: (record: PublishedRecord) => boolean,
): Packed {
  const given: PublishedRecord[] = [];
  const cuts: Packed['cuts'] = [];
  const wordings = new Set<string>();
  const paidFor = new Set<string>();
  let left = room * BYTES_PER_TOKEN + GAP;
  for (const record of records) {
    const { body } = record;
    if (wordings.has(body) || isGiven(record)) {
      cuts.push([record, 'duplicate']);
      continue;
    }
    // Once the room is full, the last line alone settles it for thousands of records.
    if (body.length - body.lastIndexOf('\n') > left) {
      cuts.push([record, 'budget']);
      continue;
    }
    const { setting, statement } = piecesOf(record);
    const keys = setting.map((_piece, depth) => setting.slice(0, depth + 1).join('\n'));
    const printed = [
      ...setting.filter((_piece, depth) => !paidFor.has(keys[depth] ?? '')),
      statement,
    ];
    const size = printed.reduce(
      (sum, piece) => sum + (piece ? Buffer.byteLength(piece) + GAP : 0),
      0,
    );
    if (size > left) {
      cuts.push([record, 'budget']);
      continue;
    }
    left -= size;
    given.push(record);
    wordings.add(body);
    for (const key of keys) paidFor.add(key);
  }
  // A heading that comes back later in its file is printed again, which wasn't paid for.
  let text = presentRecords(given);
  while (tokensOf(text) > room) {
    cuts.push([given.pop() as PublishedRecord, 'budget']);
    text = presentRecords(given);
  }
  return { text, given, cuts };
}

/** As the log keeps it. */
export function deliveryOf(commit: string, { text, given, cuts }: Packed): Delivery {
  const byReason = Map.groupBy(cuts, ([, reason]) => reason);
  return {
    commit,
    tokens: tokensOf(text),
    given: given.map(({ fields }) => fields.lineage),
    cut: Object.fromEntries(
      [...byReason].map(([reason, all]) => [reason, all.map(([{ fields }]) => fields.lineage)]),
    ),
  };
}
