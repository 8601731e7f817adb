import type { Range } from '../config/document.ts';
import {
  allowsType,
  childSchema,
  propertiesOf,
  type Schema,
  type Suggestion,
  schemaAt,
} from '../config/schema.ts';
import { type Cursor, frontmatterCursor, jsonCursor } from './cursor.ts';
import { agentNames, MODEL_FAMILIES, modelSlugs, toolNames } from './names.ts';
import type { ConfigSubject } from './subject.ts';

export interface Completion {
  label: string;
  part: 'key' | 'value';
  range: Range;
  text: string;
  description?: string;
}

type Choice = [value: unknown, description?: string];

const RULE_EXAMPLES: Choice[] = [
  ['Bash(npm test)', 'Exactly that command.'],
  ['Bash(npm run *)', 'That command with any arguments.'],
  ['Bash(git commit *)', 'That command with any arguments.'],
  ['Bash(git push *)', 'That command with any arguments.'],
  ['Bash(rm -rf *)', 'That command with any arguments.'],
  ['Read(.env*)', 'Reading those files, by any tool or command.'],
  ['Edit(src/**)', 'Changing anything in that folder.'],
  ['WebFetch(domain:example.com)', 'Fetching from that host.'],
];

const plain = (values: unknown[]): Choice[] => values.map((value) => [value]);

async function namesOf(subject: ConfigSubject, kind: Suggestion | undefined): Promise<Choice[]> {
  switch (kind) {
    case 'model':
      return plain([...MODEL_FAMILIES, ...modelSlugs(subject)]);
    case 'tool':
      return plain(toolNames(subject));
    case 'agent':
      return [...(await agentNames(subject))];
    case 'rule': {
      const agents = [...(await agentNames(subject)).keys()].map((name) => `Agent(${name})`);
      return [...plain(toolNames(subject)), ...RULE_EXAMPLES, ...plain(agents)];
    }
    default:
      return [];
  }
}

async function keysOf(
  subject: ConfigSubject,
  schema: Schema,
  { siblings }: Cursor,
): Promise<Choice[]> {
  const named = propertiesOf(schema).map(
    ([key, { description = '', inactive }]): Choice => [
      key,
      inactive ? `${description} It has no effect in this version of Oxagen.` : description,
    ],
  );
  const kind = schema.keysSuggest ?? (schema.suggests === 'tool' ? 'tool' : undefined);
  const all = [...named, ...(await namesOf(subject, kind))];
  return all.filter(([key]) => !siblings.includes(String(key)));
}

async function valuesOf(subject: ConfigSubject, schema: Schema): Promise<Choice[]> {
  const alternatives = /^\^\(([\w|]+)\)\$$/.exec(schema.pattern ?? '')?.[1]?.split('|');
  return [
    ...plain(schema.enum ?? alternatives ?? []),
    ...plain(allowsType(schema, 'boolean') ? [true, false] : []),
    ...(typeof schema.default === 'number' ? [[schema.default, 'The default.'] as Choice] : []),
    ...(await namesOf(subject, schema.suggests)),
  ];
}

export async function complete(subject: ConfigSubject, offset: number): Promise<Completion[]> {
  const { text, file, definition } = subject;
  const cursor = (definition ? frontmatterCursor : jsonCursor)(text, offset);
  const schema = cursor && schemaAt(file.place.format, cursor.path);
  if (!cursor || !schema) return [];
  const { part, range, spell } = cursor;
  // Frontmatter writes a list in several ways, and in each the cursor is at an item.
  const item = (definition && !schema.suggests && childSchema(schema, 0)) || schema;
  const choices = await (part === 'key'
    ? keysOf(subject, schema, cursor)
    : valuesOf(subject, item));
  return choices.map(([value, description]) => ({
    label: String(value),
    part,
    range,
    text: spell(value),
    description,
  }));
}
