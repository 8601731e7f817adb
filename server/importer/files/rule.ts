// A rule file becomes one record, loaded when its own tool would load it.
import { globList } from '../../config/definitions/definition.ts';
import { parseRecord } from '../../config/steering/record.ts';
import { loadOf } from '../../config/steering/record-fields.ts';
import type { Load } from '../../protocol/steering.ts';
import type { SourceFile } from '../conversion.ts';
import { FORBIDS, REQUIRES } from '../statements/cues.ts';
import { inFolder, lineCount, type Reading, refused } from './draft.ts';
import { type Header, textIn } from './header.ts';
import { labelOf } from './naming.ts';

const CARRIED = /^(name|description|globs|paths|applyTo|alwaysApply|trigger)$/;
const TRIGGERS: Record<string, Load> = {
  always_on: 'always',
  model_decision: 'relevant',
  manual: 'mention',
};

function globsOf({ values }: Header): string[] {
  const written = [values.globs ?? values.paths ?? values.applyTo ?? []].flat().map(String);
  // A list that YAML refused arrives as text, brackets and all.
  return written.flatMap((entry) => globList(entry.replace(/^\[(.*[*"'].*)\]$/s, '$1')));
}

function loadOfRule({ harness, name }: SourceFile, { values }: Header, globs: string[]): Load {
  const trigger = TRIGGERS[textIn(values.trigger)];
  const isOff = Array.isArray(values.paths) && globs.length === 0 && harness === 'cline';
  if (trigger) return trigger;
  if (values.alwaysApply === true) return 'always';
  if (globs.length > 0)
    return globs.some((glob) => /^\*\*(\/\*)?$/.test(glob)) ? 'always' : 'match';
  if (isOff) return 'mention';
  // Such a rule is for one of Roo's modes.
  if (harness === 'roo' && /^\.?(roo)?rules-(?!code\b)/.test(name)) return 'relevant';
  if (harness !== 'cursor' && harness !== 'copilot' && !values.trigger) return 'always';
  return textIn(values.description) ? 'relevant' : 'mention';
}

export function readRule(file: SourceFile, header: Header): Reading {
  const { values, body, bodyLine } = header;
  const description = textIn(values.description);
  const text = body || description;
  if (!text) return refused(file.text, 'It has no text.');
  const globs = globsOf(header);
  const own = loadOfRule(file, header, globs);
  const anchored = (glob: string): string =>
    inFolder(file.folder, glob.includes('/') ? glob.replace(/^\.?\//, '') : `**/${glob}`);
  const scope = file.folder ? [inFolder(file.folder)] : undefined;
  const scoped = file.folder ? globs.map(anchored) : globs;
  const isBinding = FORBIDS.test(text) || REQUIRES.test(text);
  const title = /^#+ +(.+)/.exec(text)?.[1];
  return {
    drafts: [
      {
        item: {
          id: 'file',
          type: 'record',
          label: labelOf(textIn(values.name) || title || file.name) || 'Rule',
          text,
          line: body ? bodyLine : 1,
          endLine: lineCount(file.text),
          selected: true,
          kind: 'code-rule',
          force: isBinding ? 'must' : 'should',
          load: own === 'always' && scope ? 'match' : own,
          appliesTo: own === 'match' ? scoped : scope,
        },
        fields: { description: description || undefined },
      },
    ],
    leftOut: header.others((key) => CARRIED.test(key), 'A record has no place for it.'),
  };
}

/** A file that is a steering record already stays one. */
export function readRecord(file: SourceFile, { bodyLine }: Header): Reading {
  const { record, findings } = parseRecord(file.path, file.text);
  if (!record) {
    const fault = findings.find(({ severity }) => severity === 'error');
    return refused(file.text, `It is not a valid steering record: ${fault?.message}`);
  }
  const { fields, body } = record;
  const globs = fields.applies_to ?? (file.folder ? ['**'] : undefined);
  const item = {
    id: 'file',
    type: fields.kind === 'skill' ? ('skill' as const) : ('record' as const),
    label: fields.label,
    text: body,
    line: bodyLine,
    endLine: lineCount(file.text),
    selected: true,
    kind: fields.kind,
    force: fields.force,
    load: loadOf(fields),
    appliesTo: globs?.map((glob) => inFolder(file.folder, glob)),
  };
  return { drafts: [{ item, fields }], leftOut: [] };
}
