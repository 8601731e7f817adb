import type { ConfigFile } from '../config/config-file.ts';
import { translate } from '../config/dialects.ts';
import type { KeyPath, Range } from '../config/document.ts';
import { childSchema, type Schema, schemaOf } from '../config/schema.ts';
import { isRecord } from '../core/text.ts';

/** A value anywhere in a file. Its schema is empty when none describes it. */
export interface Member {
  path: KeyPath;
  schema: Schema;
  value: unknown;
}

/** Each parent comes before its children. */
export function membersOf(schema: Schema, value: unknown): Member[] {
  const members: Member[] = [];
  function visit(parent: Member): void {
    const entries = Array.isArray(parent.value)
      ? parent.value.entries()
      : Object.entries(isRecord(parent.value) ? parent.value : {});
    for (const [key, value] of entries) {
      const schema = childSchema(parent.schema, key) ?? {};
      const member = { path: [...parent.path, key], schema, value };
      members.push(member);
      visit(member);
    }
  }
  visit({ path: [], schema, value });
  return members;
}

export const startsWith = (path: KeyPath, start: KeyPath): boolean =>
  start.every((key, depth) => path[depth] === key);

export const touches = ({ start, end }: Range, offset: number): boolean =>
  start <= offset && offset <= end;

/** Where a member of a sound settings file ends up in the one model. Undefined if nowhere. */
export function settingPathOf(file: ConfigFile, path: KeyPath): KeyPath | undefined {
  const { settings, sourceOf } = translate(file);
  return membersOf(schemaOf('settings'), settings).find((member) => {
    const source = sourceOf(member.path);
    return source.length === path.length && startsWith(source, path);
  })?.path;
}

/** The place of `part` in a stretch of the file, or the whole stretch if it is spelt otherwise. */
export function narrowed(text: string, within: Range, part: string): Range {
  const source = text.slice(within.start, within.end);
  for (const spelling of [part, JSON.stringify(part).slice(1, -1)]) {
    const index = spelling ? source.indexOf(spelling) : -1;
    const start = within.start + index;
    if (index >= 0) return { start, end: start + spelling.length };
  }
  return within;
}
