// The models, tools, agents, rules and files that a file names, as its schema marks them.
import type { ConfigFile } from '../config/config-file.ts';
import { toolList } from '../config/definitions/definition.ts';
import type { KeyPath, Range } from '../config/document.ts';
import type { Suggestion } from '../config/schema.ts';
import { isRecord } from '../core/text.ts';
import { type Member, narrowed, startsWith } from './members.ts';

export interface Reference {
  kind: Suggestion;
  name: string;
  path: KeyPath;
  range: Range;
}

function listed(file: ConfigFile, path: KeyPath, names: string[]): Reference[] {
  const whole = file.rangeOf(path, 'value');
  let start = whole.start;
  return names.map((name) => {
    const range = narrowed(file.text, { start, end: whole.end }, name);
    if (range.end < whole.end) start = range.end;
    return { kind: 'tool', name, path, range };
  });
}

function inMatcher(file: ConfigFile, path: KeyPath, matcher: string): Reference[] {
  // Other events match words such as "startup", and a regular expression names no one tool.
  const namesTools = path.some((key) => /^P(re|ost)ToolUse$/.test(String(key)));
  if (!namesTools || !/^[\w\s,|-]+$/.test(matcher)) return [];
  return listed(file, path, matcher.match(/[\w-]+/g) ?? []);
}

export function referencesIn(file: ConfigFile, members: Member[]): Reference[] {
  const at = (kind: Suggestion, name: string, path: KeyPath, part: 'key' | 'value'): Reference => ({
    kind,
    name,
    path,
    range: narrowed(file.text, file.rangeOf(path, part), name),
  });
  let toolListPath: KeyPath | undefined;
  return members.flatMap(({ path, schema: { suggests, keysSuggest }, value }) => {
    if (toolListPath && startsWith(path, toolListPath)) return [];
    if (isRecord(value)) {
      const kind = keysSuggest ?? (suggests === 'tool' ? suggests : undefined);
      return kind ? Object.keys(value).map((key) => at(kind, key, [...path, key], 'key')) : [];
    }
    const isText = [value].flat().every((item) => typeof item === 'string');
    if (!suggests || !isText) return [];
    if (path.at(-1) === 'matcher' && !(suggests === 'rule' && String(value).includes('('))) {
      return inMatcher(file, path, String(value));
    }
    if (suggests !== 'tool') {
      return typeof value === 'string' ? at(suggests, value, path, 'value') : [];
    }
    toolListPath = path;
    return listed(file, path, toolList(value));
  });
}
