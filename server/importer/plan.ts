// What one source file adds to the steering repository.
import { maskLikelySecrets } from '../core/likely-secrets.ts';
import { shorten } from '../core/text.ts';
import type { ImportItem, LeftOut } from '../protocol/import.ts';
import type { Decision } from './choices.ts';
import type { FoundKey, Output } from './conversion.ts';
import type { Reading } from './files/draft.ts';
import { type FileEntry, itemDigest } from './manifest.ts';
import type { RecordWriter } from './records.ts';
import { removalOf, withoutLines } from './removal.ts';
import { blobIdOf } from './sources/on-disk.ts';
import type { Survey, SurveyedFile } from './survey.ts';

export interface FilePlan {
  survey: Survey;
  path: string;
  entry: FileEntry;
  chosen: ImportItem[];
  outputs: Output[];
  removed: string[];
  /** The lineages of the published records that it displaces. */
  archived: string[];
  keys: FoundKey[];
}

/** What the PR must own up to: not headings and brackets, which lose nothing. */
function notImported(reading: Reading, { chosen }: Decision): LeftOut[] {
  const items = reading.drafts
    .filter((draft) => !chosen.has(draft) && !draft.isCarried)
    .map(({ item: { line, endLine, label, selected, reason } }) => ({
      line,
      endLine,
      // Even the start of its text may be the key that kept it out.
      text: reason?.includes('hold a key') ? 'A statement' : label,
      reason: (!selected && reason) || 'It was turned down.',
    }));
  const others = reading.leftOut
    .filter(({ isLayout }) => !isLayout)
    .map((entry) => ({ ...entry, text: shorten(maskLikelySecrets(entry.text), 200) }));
  return [...items, ...others];
}

/** Undefined when there is nothing to add or to remember. */
export async function planFile(
  survey: Survey,
  file: SurveyedFile,
  decision: Decision,
  writer: RecordWriter,
): Promise<FilePlan | undefined> {
  const { found, reading, scanned } = file;
  const { path, hash, state } = scanned;
  if (!reading || found.role === 'personal') return undefined;
  const drafts = reading.drafts.filter((draft) => decision.chosen.has(draft));
  const isKnown = state === 'imported' || state === 'skipped';
  if (drafts.length === 0 && isKnown) return undefined;
  const chosen = drafts.map((draft) => decision.chosen.get(draft) as ImportItem);
  const plan: FilePlan = {
    survey,
    path,
    entry: { hash },
    chosen,
    outputs: [],
    removed: [],
    archived: [],
    keys: [],
  };
  if (!decision.ticked.has(file) && (scanned.selected || survey.source.excluded?.includes(path)))
    return { ...plan, entry: { hash, isSkipped: true } };

  const before = survey.history.files.get(path);
  const records = reading.drafts.some(({ isCarried }) => isCarried) ? (before?.records ?? []) : [];
  const paths = new Set(records);
  if (reading.settings && chosen.length > 0) Object.assign(plan, reading.settings.write(chosen));
  for (const [index, draft] of reading.settings ? [] : drafts.entries()) {
    const written = writer.write(draft, chosen[index] as ImportItem, reading.file, found.seenAs);
    plan.outputs.push(...written.outputs);
    plan.removed.push(...written.removed);
    for (const old of written.removed) paths.delete(old);
    paths.add(written.outputs[0]?.path ?? '');
    const displaced = decision.replaces.get(draft);
    if (displaced && !plan.archived.includes(displaced)) plan.archived.push(displaced);
  }
  plan.outputs.push(...plan.archived.map((lineage) => writer.archive(lineage)));

  const carried = new Set([...drafts, ...reading.drafts.filter(({ isCarried }) => isCarried)]);
  const removal = survey.tree.ids.length > 0 ? removalOf(found, reading, carried) : undefined;
  const rest = removal && 'lines' in removal && (await withoutLines(reading.bytes, removal.lines));
  const turnedDown = reading.drafts.filter((draft) => decision.declined.has(draft));
  const declined = [
    ...(before?.declined ?? []),
    ...turnedDown.map(({ item }) => itemDigest(item.text)),
  ];
  const leftOut = notImported(reading, decision);
  plan.entry = {
    hash,
    records: paths.size > 0 ? [...paths] : undefined,
    removal,
    hashAfter: rest ? blobIdOf(rest) : undefined,
    declined: declined.length > 0 ? declined : undefined,
    leftOut: leftOut.length > 0 ? leftOut : undefined,
  };
  return plan;
}
