// A skill, a command or a subagent becomes one skill, whole.
import { parse } from 'yaml';
import { type ToolLimit, toolLimitOf } from '../../config/definitions/definition.ts';
import { messageOf } from '../../core/failure.ts';
import { isRecord } from '../../core/text.ts';
import { digestOf } from '../../workspace/places.ts';
import type { SourceFile } from '../conversion.ts';
import { skillLimit } from '../settings/skill-limit.ts';
import { type Draft, inFolder, lineCount, type Reading, refused } from './draft.ts';
import { type Header, textIn } from './header.ts';
import { firstSentence, labelOf, slugOf } from './naming.ts';

const CARRIED =
  /^(name|description|when_to_use|disable-model-invocation|readonly|(allowed-?|disallowed-?)?tools)$/i;
const NO_PLACE = 'A steering skill has no place for it.';

function limitOf(values: Header['values']): ToolLimit | undefined {
  const { only, never } = toolLimitOf({ kind: 'agent', fields: values });
  const permissions = isRecord(values.permission) ? values.permission : {};
  never.push(...Object.keys(permissions).filter((tool) => permissions[tool] === 'deny'));
  if (values.readonly === true || values.sandbox_mode === 'read-only') never.push('Edit');
  return only || never.length > 0 ? { only, never } : undefined;
}

/** A record's name is ASCII, and two names in another script must not become one. */
function nameOf(written: string, role: string): string {
  const isLossy = /[^\p{ASCII}\p{M}]/u.test(written.normalize('NFKD'));
  const slug = slugOf(written, isLossy ? 56 : 64) || role;
  return isLossy ? `${slug}-${digestOf(written).slice(0, 6)}` : slug;
}

export function readSkill(file: SourceFile, header: Header): Reading {
  const { values, body, bodyLine } = header;
  if (!body) return refused(file.text, 'It has no procedure.');
  // A command is known by its file, and a skill by its folder.
  const written = file.role === 'subagent' ? textIn(values.name) : '';
  const base = file.role === 'skill' ? file.name.replace(/.*\//, '') : file.name;
  const name = nameOf(written || base, file.role);
  const description =
    [values.description, values.when_to_use].map(textIn).filter(Boolean).join(' ') ||
    firstSentence(body) ||
    name;
  const limit = limitOf(values);
  const held = limit && skillLimit(name, limit, file);
  const isForPeople = values['disable-model-invocation'] === true || values.disable === true;
  const draft: Draft = {
    item: {
      id: 'file',
      type: 'skill',
      label: labelOf(written || base) || name,
      text: body,
      line: bodyLine,
      endLine: lineCount(file.text),
      selected: true,
      kind: 'skill',
      force: 'should',
      load: isForPeople ? 'mention' : 'relevant',
      appliesTo: file.folder ? [inFolder(file.folder)] : undefined,
      toolLimit: held?.output && held.tools,
    },
    fields: { name, description },
    limit,
  };
  const lines = { line: 1, endLine: Math.max(1, bodyLine - 1) };
  return {
    drafts: [draft],
    leftOut: [
      ...header.others((key) => CARRIED.test(key), NO_PLACE),
      ...(held?.notHeld ?? []).map((entry) => ({ ...lines, ...entry })),
    ],
  };
}

/** Each of Roo's modes is a subagent. */
export function readModes(file: SourceFile): Reading {
  let modes: unknown;
  try {
    modes = parse(file.text, { logLevel: 'error' })?.customModes;
  } catch (error) {
    return refused(file.text, `It can't be read: ${messageOf(error).split('\n')[0]}`);
  }
  const readings = (Array.isArray(modes) ? modes : []).filter(isRecord).map((mode) => {
    const { slug, description, whenToUse, roleDefinition, customInstructions } = mode;
    const groups = Array.isArray(mode.groups) ? mode.groups : undefined;
    const line = lineCount(`${file.text.slice(0, Math.max(0, file.text.indexOf(String(slug))))}.`);
    const narrowed = groups?.filter(Array.isArray).map(([group]) => ({
      line,
      endLine: line,
      text: `${slug}: the file pattern of "${group}"`,
      reason: 'A tool limit can’t hold a regular expression.',
    }));
    const tools = groups?.map((group) => [group].flat()[0]);
    return readSkill(
      { ...file, role: 'subagent' },
      {
        values: { name: slug, description, when_to_use: whenToUse, tools },
        body: [roleDefinition, customInstructions].map(textIn).filter(Boolean).join('\n\n'),
        bodyLine: line,
        others: () => narrowed ?? [],
      },
    );
  });
  const drafts = readings.flatMap((reading) => reading.drafts);
  for (const [index, { item }] of drafts.entries()) item.id = `mode-${index}`;
  const { leftOut } = refused(file.text, 'Roo reads this file, so it stays.');
  const rest = leftOut.map((entry) => ({ ...entry, text: 'All but the modes’ text and tools' }));
  return {
    drafts,
    leftOut: [...readings.flatMap((each) => each.leftOut), ...rest],
    isPartial: true,
  };
}
