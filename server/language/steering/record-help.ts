// Completion and hover in a record's frontmatter, from its schema.
import type { Range } from '../../config/document.ts';
import { parseMarkdownDocument } from '../../config/frontmatter.ts';
import { propertiesOf, schemaAt, schemaOf } from '../../config/schema.ts';
import type { Completion } from '../completion.ts';
import { frontmatterCursor } from '../cursor.ts';
import { membersOf, touches } from '../members.ts';
import type { SteeringSubject } from './subject.ts';

export function completeRecord({ format, text }: SteeringSubject, offset: number): Completion[] {
  const cursor = format === 'record' ? frontmatterCursor(text, offset) : undefined;
  const schema = cursor && schemaAt('record', cursor.path);
  if (!cursor || !schema) return [];
  const { part, range, siblings, spell } = cursor;
  const choices =
    part === 'key'
      ? propertiesOf(schema).filter(([key]) => !siblings.includes(key))
      : (schema.enum ?? []).map((value) => [value, undefined] as const);
  return choices.map(([label, own]) => ({
    label,
    part,
    range,
    text: spell(label),
    description: own?.description,
  }));
}

export function hoverRecord(
  { format, text }: SteeringSubject,
  offset: number,
): { range: Range; markdown: string } | undefined {
  if (format !== 'record') return undefined;
  const { value, rangeOf } = parseMarkdownDocument(text, schemaOf('record'));
  return membersOf(schemaOf('record'), value)
    .flatMap(({ path, schema: { description: markdown } }) =>
      markdown ? { range: rangeOf(path, 'key'), markdown } : [],
    )
    .find(({ range }) => touches(range, offset));
}
