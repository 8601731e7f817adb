import { stripComments } from 'jsonc-parser';
import type { ConfigFile } from '../config/config-file.ts';
import type { Edit } from '../config/document.ts';
import { editSettings, ownPlace, setValue } from '../config/edit.ts';
import { memberAt } from '../config/schema.ts';

const PATH = ['sandbox', 'enabled'];

/** A comma that is left at the end of the object is fine in this file. */
function editsToUnset({ text, value, rangeOf }: ConfigFile): Edit[] {
  if (memberAt(value, PATH) === undefined) return [];
  const { start } = rangeOf(PATH, 'key');
  const { end } = rangeOf(PATH, 'value');
  const edits = [{ range: { start, end }, text: '' }];
  const gap = /^\s*(?=,)/.exec(stripComments(text.slice(end), ' '))?.[0];
  if (gap === undefined) return edits;
  const comma = end + gap.length;
  return [...edits, { range: { start: comma, end: comma + 1 }, text: '' }];
}

/** Sets `sandbox.enabled` in the user's settings, or with no value removes it. */
export function setSandbox(enabled?: boolean): Promise<ConfigFile> {
  const place = ownPlace('user', '');
  return enabled === undefined ? editSettings(place, editsToUnset) : setValue(place, PATH, enabled);
}
