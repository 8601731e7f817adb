// Neoism has moved its root neoism.json into the "agent" block of .neoism/config.json.
import { basename, join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { type ConfigFile, checkConfigText, failureOf } from '../../config/config-file.ts';
import { applyEdits } from '../../config/document.ts';
import { editsToSet } from '../../config/json-edit.ts';
import { mergeLayers, plainLayer } from '../../config/layers.ts';
import { memberAt } from '../../config/schema.ts';
import { information, type LanguageFinding, type ReadText, type Repair } from '../finding.ts';
import type { ConfigSubject } from '../subject.ts';

/** The old file's text becomes the block, so that its comments come along. */
function withBlock(text: string, old: ConfigFile): string {
  const block = Object.keys(old.value ?? {}).length > 0 ? old.text.trim() : '{}';
  const endsInComment = /\/\/.*$/.test(block) && !block.endsWith('}');
  const indented = `${block}${endsInComment ? '\n' : ''}`.replace(/\n(?=[^\r\n])/g, '\n  ');
  const marker = 'the block of neoism.json';
  return applyEdits(text, editsToSet(text, ['agent'], marker)).replace(
    JSON.stringify(marker),
    () => indented,
  );
}

/** Where both files have a key, the outcome is the one that a run had. */
function withMerged(text: string, settings: unknown, present: unknown): string {
  const layers = [settings, present].map((value) => plainLayer(value ?? {}, { scope: 'project' }));
  return Object.entries(mergeLayers(layers))
    .filter(([key, value]) => !isDeepStrictEqual(value, memberAt(present, [key])))
    .reduce(
      (done, [key, value]) => applyEdits(done, editsToSet(done, ['agent', key], value)),
      text,
    );
}

function moved(old: ConfigFile, { text, value }: ConfigFile): string {
  const present = memberAt(value, ['agent']);
  if (old.place.format === 'neoism-agent')
    return present ? withMerged(text, old.value, present) : withBlock(text, old);
  // It is written as its new place is already.
  return text.trim() ? withMerged(text, memberAt(old.value, ['agent']), present) : old.text;
}

async function move(old: ConfigFile, read: ReadText): Promise<Repair | undefined> {
  const path = join(old.place.folder ?? '', '.neoism', 'config.json');
  const before = await read(path);
  const target = await checkConfigText(
    path,
    { ...old.place, path, format: 'neoism' },
    before ?? '',
  );
  // Only the block is merged, and Neoism's other blocks must not be lost.
  const hasOthers = old.place.format === 'neoism' && Object.keys(old.value ?? {}).length > 1;
  if (failureOf(old) || failureOf(target) || (hasOthers && target.text.trim())) return undefined;
  const text = moved(old, target);
  if (failureOf(await checkConfigText(path, target.place, text))) return undefined;
  return {
    title: 'Move it into .neoism/config.json',
    changes: [
      { path, before, edits: [{ range: { start: 0, end: target.text.length }, text }] },
      { path: old.path, isDeleted: true },
    ],
  };
}

export function checkNeoismRoot({ file }: ConfigSubject): LanguageFinding[] {
  if (file.place.dialect !== 'neoism' || basename(file.path) !== 'neoism.json') return [];
  const message =
    'This file is read, but its place is now the "agent" block of .neoism/config.json.';
  const range = { start: 0, end: Math.min(1, file.text.length) };
  return [{ ...information('old-location', range, message), repair: (read) => move(file, read) }];
}
