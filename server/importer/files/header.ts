// The frontmatter of a source file, as its author meant it.
import { positionFinder } from '../../config/document.ts';
import { parseMarkdownDocument } from '../../config/frontmatter.ts';
import type { Schema } from '../../config/schema.ts';
import { parseTomlDocument } from '../../config/toml-document.ts';
import { shorten } from '../../core/text.ts';
import type { LeftOut } from '../../protocol/import.ts';
import type { SourceFile } from '../conversion.ts';

const keysOf = (type: Schema['type'], names: string): [string, Schema][] =>
  names.split(' ').map((name) => [name, { type }]);

/** The keys of every tool. One that is missing here would read as part of a sloppy description. */
const KEYS: Schema = {
  properties: Object.fromEntries([
    ...keysOf('string', 'name description when_to_use argument-hint trigger schema color mode'),
    ...keysOf('boolean', 'alwaysApply disable-model-invocation readonly disable subtask hidden'),
    ...keysOf(
      undefined,
      'globs paths applyTo tools allowed-tools allowedTools disallowedTools disallowed-tools model ' +
        'permission permissionMode maxTurns skills mcpServers hooks memory agent context effort',
    ),
  ]),
};

export interface Header {
  values: Record<string, unknown>;
  body: string;
  /** Where the body starts, from 1. */
  bodyLine: number;
  /** Why it can't be read. */
  error?: string;
  /** The keys that `isCarried` doesn't claim. */
  others(isCarried: (key: string) => boolean, reason: string): LeftOut[];
}

export function headerOf({ path, text }: Pick<SourceFile, 'path' | 'text'>): Header {
  const markdown = path.endsWith('.toml') ? undefined : parseMarkdownDocument(text, KEYS);
  const document = markdown ?? parseTomlDocument(text);
  const { prompt, developer_instructions, ...rest } = (document.value ?? {}) as Header['values'];
  const values = markdown ? ((document.value ?? {}) as Header['values']) : rest;
  const whole = markdown ? text.slice(markdown.bodyStart) : (prompt ?? developer_instructions);
  const body = typeof whole === 'string' ? whole.replace(/^\s*\n/, '') : '';
  const positionOf = positionFinder(text);
  const lineOf = (offset: number): number => positionOf(offset).line;
  const fault = document.findings.find(({ severity }) => severity === 'error');
  return {
    values,
    body: body.trimEnd(),
    bodyLine: markdown ? lineOf(text.length - body.length) : 1,
    error: fault && `Line ${lineOf(fault.range.start)}: ${fault.message}`,
    others: (isCarried, reason) =>
      Object.keys(values)
        .filter((key) => !isCarried(key))
        .map((key) => {
          const value = values[key];
          const { start } = document.rangeOf([key], 'key');
          const { end } = document.rangeOf([key], 'value');
          // A map, such as a subagent's own servers, may hold a key.
          const text = typeof value === 'object' ? key : shorten(`${key}: ${value}`, 80);
          return { line: lineOf(start), endLine: lineOf(Math.max(start, end - 1)), text, reason };
        }),
  };
}

export const textIn = (value: unknown): string => (typeof value === 'string' ? value.trim() : '');
