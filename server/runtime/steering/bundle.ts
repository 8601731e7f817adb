// The always-on records that a run starts with.
import type { PublishedRecord } from '../../config/steering/published.ts';
import { loadOf, type RecordFields } from '../../config/steering/record-fields.ts';
import { byRank, type Packed, pack } from './pack.ts';

export interface Bundle extends Packed {
  /** Those that could still arrive later, best first. */
  rest: PublishedRecord[];
}

export const hasTargets = ({ tools = [], skills = [], toolbelt }: RecordFields): boolean =>
  tools.length + skills.length > 0 || toolbelt !== undefined;

/** Whether it applies to all of `folder`, which is from the repository's root. */
export function coversFolder({ applies_to: globs = [] }: RecordFields, folder: string): boolean {
  const covers = (glob: string): boolean =>
    /^\*\*(\/\*)?$/.test(glob) ||
    (glob.endsWith('/**') && `${folder}/`.startsWith(glob.slice(0, -2).replace(/\\(.)/g, '$1')));
  return globs.length === 0 || globs.some(covers);
}

/** `records` are the active ones that reach the repository, and the run works in `folder`. */
export function bundleOf(
  records: PublishedRecord[],
  folder: string,
  room: number,
  isGiven: (record: PublishedRecord) => boolean = () => false,
): Bundle {
  const ranked = records.filter(({ fields }) => fields.kind !== 'skill').sort(byRank);
  const newest = new Map<string, PublishedRecord>();
  for (const record of ranked) {
    const rival = newest.get(record.fields.lineage);
    if (!rival || rival.time < record.time) newest.set(record.fields.lineage, record);
  }
  const cuts: Packed['cuts'] = [];
  const due: PublishedRecord[] = [];
  for (const record of ranked) {
    const { fields } = record;
    if (newest.get(fields.lineage) !== record) cuts.push([record, 'superseded']);
    else if (loadOf(fields) !== 'always' || !coversFolder(fields, folder)) continue;
    else if (fields.force === 'may' || fields.force === 'info') cuts.push([record, 'tier']);
    else if (hasTargets(fields)) cuts.push([record, 'target']);
    else due.push(record);
  }
  const packed = pack(due, room, isGiven);
  const repeats = packed.cuts.flatMap(([record, reason]) => (reason === 'duplicate' ? record : []));
  const settled = new Set([...packed.given, ...repeats]);
  return {
    ...packed,
    cuts: [...packed.cuts, ...cuts],
    rest: ranked.filter((each) => !settled.has(each) && newest.get(each.fields.lineage) === each),
  };
}
