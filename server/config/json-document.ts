// The one reader of JSON as people save it: with comments, trailing commas, a BOM or CRLF.
import {
  findNodeAtLocation,
  type Node,
  type ParseError,
  parseTree,
  printParseErrorCode,
} from 'jsonc-parser';
import { formatBytes } from '../core/text.ts';

export type KeyPath = (string | number)[];

/** Offsets into the text. */
export interface Range {
  start: number;
  end: number;
}

export interface Finding {
  range: Range;
  severity: 'error' | 'warning' | 'info';
  code: string;
  message: string;
}

export interface JsonDocument {
  /** Undefined when the text doesn't parse. A file with nothing in it is `{}`. */
  value: unknown;
  findings: Finding[];
  rangeOf(path: KeyPath, part: 'key' | 'value'): Range;
}

export const LARGEST_DOCUMENT = 1024 * 1024;

const SYNTAX_ERRORS: Record<string, string> = {
  InvalidSymbol: 'This is not valid JSON. Keys and text need straight double quotes.',
  PropertyNameExpected: 'A key in double quotes is missing here.',
  ValueExpected: 'A value is missing here.',
  ColonExpected: 'A colon is missing after the key.',
  CommaExpected: 'A comma is missing before this.',
  CloseBraceExpected: 'A closing } is missing.',
  CloseBracketExpected: 'A closing ] is missing.',
  EndOfFileExpected: 'There is more text after the last closing bracket.',
  UnexpectedEndOfComment: 'This comment is not closed with */.',
  UnexpectedEndOfString: 'This text has no closing quote.',
  InvalidEscapeCharacter: 'A backslash must be written twice: \\\\.',
};

const rangeOfNode = ({ offset, length }: Node): Range => ({ start: offset, end: offset + length });

function valueAt(node: Node, findings: Finding[]): unknown {
  if (node.type === 'array') return node.children?.map((child) => valueAt(child, findings));
  if (node.type !== 'object') return node.value;
  const members = new Map<string, unknown>();
  for (const { children: [key, content] = [] } of node.children ?? []) {
    if (!key || !content) continue;
    const value = valueAt(content, findings);
    if (members.has(key.value)) {
      // Keeping either one could drop a rule without anyone noticing.
      const isSame = JSON.stringify(members.get(key.value)) === JSON.stringify(value);
      findings.push({
        range: rangeOfNode(key),
        severity: isSame ? 'warning' : 'error',
        code: 'duplicate-key',
        message: `"${key.value}" is set twice. Keep one.`,
      });
    }
    members.set(key.value, value);
  }
  return Object.fromEntries(members);
}

function unreadable(code: string, message: string, range = { start: 0, end: 0 }): JsonDocument {
  const findings: Finding[] = [{ range, severity: 'error', code, message }];
  return { value: undefined, findings, rangeOf: () => range };
}

function parse(text: string): JsonDocument {
  const errors: ParseError[] = [];
  const options = { allowTrailingComma: true, allowEmptyContent: true };
  const tree = parseTree(text.replace(/^\uFEFF/, ' '), errors, options);
  // Later errors are mostly echoes of the first.
  const [first] = errors;
  if (first) {
    const message = SYNTAX_ERRORS[printParseErrorCode(first.error)] ?? 'This is not valid JSON.';
    return unreadable('syntax', message, { start: first.offset, end: first.offset + first.length });
  }
  const findings: Finding[] = [];
  return {
    value: tree ? valueAt(tree, findings) : {},
    findings,
    rangeOf(path, part) {
      const node = tree && findNodeAtLocation(tree, path);
      const key = node?.parent?.type === 'property' ? node.parent.children?.[0] : undefined;
      const chosen = (part === 'key' && key) || node;
      return chosen ? rangeOfNode(chosen) : { start: 0, end: 0 };
    },
  };
}

export function parseJsonDocument(text: string): JsonDocument {
  if (text.length > LARGEST_DOCUMENT) {
    return unreadable(
      'too-large',
      `This file is over the limit of ${formatBytes(LARGEST_DOCUMENT)}.`,
    );
  }
  try {
    return parse(text);
  } catch (error) {
    if (error instanceof RangeError)
      return unreadable('too-deep', 'This file is nested too deeply.');
    throw error;
  }
}

/** Counts from 1. */
export const lineAt = (text: string, offset: number): number =>
  text.slice(0, offset).split(/\r\n?|\n/).length;
