// Applies a person's choices to what was scanned.
import { Failure } from '../core/failure.ts';
import { count, firstFew, withLf } from '../core/text.ts';
import type { FileChoice, ImportItem, ItemChoice } from '../protocol/import.ts';
import { forcesOf, LOADS, RECORD_KINDS } from '../protocol/steering.ts';
import type { Draft } from './files/draft.ts';
import type { Survey, SurveyedFile } from './survey.ts';

const MOST_NAMED = 10;

export interface Decision {
  /** The files that were ticked. */
  ticked: Set<SurveyedFile>;
  /** Each draft that goes in, with its item as edited. */
  chosen: Map<Draft, ImportItem>;
  /** What a person unticked, reworded, or chose against. */
  declined: Set<Draft>;
  /** The lineage of the published record that each draft displaces. */
  replaces: Map<Draft, string>;
}

const named = (entries: string[]): string => firstFew(entries, MOST_NAMED).join('\n');

function edited(item: ImportItem, choice: ItemChoice): ImportItem {
  if (item.type === 'policy' || item.type === 'server') return item;
  const { text = item.text, kind = item.kind, force = item.force, load = item.load } = choice;
  const isKnown = RECORD_KINDS.some((each) => each === kind) && LOADS.some((each) => each === load);
  if (!text.trim() || !isKnown || !kind || (kind === 'skill') !== (item.kind === 'skill')) {
    const message = `"${item.label}" needs a text, a load, and a kind that fits it.`;
    throw new Failure({ code: 'usage', message, hint: 'Change it back, or untick it.' });
  }
  const allowed = forcesOf(kind);
  const fitting = force && allowed.includes(force) ? force : allowed[0];
  return { ...item, text: withLf(text).trimEnd(), kind, force: fitting, load };
}

function tickedFiles({ files }: Survey, choices: FileChoice[]): [SurveyedFile, FileChoice][] {
  const byPath = new Map(files.map((file) => [file.scanned.path, file]));
  const ticked = choices.filter(({ selected }) => selected);
  const stale = ticked.filter(({ path, hash }) => byPath.get(path)?.scanned.hash !== hash);
  if (stale.length > 0) {
    throw new Failure({
      code: 'stale',
      message: `Changed since the scan, so nothing was imported:\n${named(stale.map(({ path }) => path))}`,
      hint: 'Scan again.',
    });
  }
  return ticked.map((choice) => [byPath.get(choice.path) as SurveyedFile, choice]);
}

export function decide(surveys: [Survey, FileChoice[]][]): Decision {
  const decision: Decision = {
    ticked: new Set(),
    chosen: new Map(),
    declined: new Set(),
    replaces: new Map(),
  };
  const { chosen, declined, replaces } = decision;
  const conflicts: [Draft, string, ItemChoice][] = [];
  for (const [file, { items = {} }] of surveys.flatMap((pair) => tickedFiles(...pair))) {
    decision.ticked.add(file);
    for (const draft of file.reading?.drafts ?? []) {
      const { item } = draft;
      const choice = items[item.id] ?? {};
      const isChosen = !item.isLocked && (choice.selected ?? item.selected);
      if (isChosen) chosen.set(draft, edited(item, choice));
      if (item.selected && chosen.get(draft)?.text !== item.text) declined.add(draft);
      if (isChosen && draft.rival)
        conflicts.push([draft, `${file.scanned.path}:${item.line}`, choice]);
    }
  }

  const open: string[] = [];
  const drop = (draft: Draft): unknown => chosen.delete(draft) && declined.add(draft);
  for (const [draft, place, { resolution }] of conflicts) {
    const { rival = '' } = draft;
    if (typeof rival !== 'string' && !chosen.has(rival)) continue;
    if (!resolution) open.push(`${place}: ${draft.item.reason}`);
    else if (resolution === 'keep') drop(draft);
    else if (resolution === 'replace' && typeof rival === 'string') replaces.set(draft, rival);
    else if (resolution === 'replace') drop(rival as Draft);
  }
  // An archived record would be written over its own next version.
  const displaced = new Set(replaces.values());
  for (const draft of chosen.keys())
    if (displaced.has(draft.succeeds ?? '')) draft.succeeds = undefined;
  if (open.length === 0) return decision;
  throw new Failure({
    code: 'conflict',
    message: `${count(open.length, 'conflict needs', 'conflicts need')} a choice:\n${named(open)}`,
    hint: 'Choose for each in the Import view, or for all with --conflicts keep, replace or both.',
  });
}
