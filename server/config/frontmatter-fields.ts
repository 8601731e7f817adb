// Reads frontmatter as YAML where it is YAML, and as its author meant it where it isn't.
// Nothing in it is ever run.
import { isMap, isNode, isScalar, type Node, type Pair, parseDocument, visit } from 'yaml';
import {
  type ConfigDocument,
  duplicateKey,
  type Finding,
  type KeyPath,
  type Range,
} from './document.ts';
import { allowsType, childSchema, type Schema } from './schema.ts';

interface Field {
  key: string;
  keyRange: Range;
  valueRange: Range;
  value: unknown;
  /** The value's YAML, and where its offsets start in the file. */
  yaml?: { node: Node; offset: number };
  /** Where each item is, in a list that was read without YAML. */
  items?: Range[];
}

const KEY = /^([ \t]*)([\w-]+)[ \t]*:/gm;
/** In these, " #" is part of the text and not a comment. */
const PROSE_KEYS = new Set(['description', 'argument-hint']);

/** A word first and no sign that YAML reads, or double quotes with no escape. */
const SIMPLE_TEXT =
  /"[ !#-[\]-~]*"|(?!(?:true|false|null|yes|no|on|off)\n)[a-z][\w ,./()'*-]*(?<! )/;
const SIMPLE_LINE = new RegExp(`(?:([a-z][\\w-]*):|  -)(?: (${SIMPLE_TEXT.source}))?\\n`, 'diy');

/** Most frontmatter is only such lines, and the library takes twenty times as long over them. */
function simpleFields(source: string, offset: number, schema: Schema): Field[] | undefined {
  const fields: Field[] = [];
  for (SIMPLE_LINE.lastIndex = 0; SIMPLE_LINE.lastIndex < source.length;) {
    const match = SIMPLE_LINE.exec(source);
    if (!match) return undefined;
    const [, key, written] = match;
    const [keyRange, range] = [1, 2].map((group): Range => {
      const [start = 0, end = 0] = match.indices?.[group] ?? [];
      return { start: offset + start, end: offset + end };
    }) as [Range, Range];
    const value = written?.replace(/^"(.*)"$/, '$1');
    const list = fields.at(-1);
    const wanted = key && childSchema(schema, key);
    if (key && wanted && (wanted.type === 'boolean' || (!written && wanted.type === 'string')))
      return undefined;
    if (key)
      fields.push({
        key,
        keyRange,
        valueRange: range,
        value: value ?? [],
        items: written ? undefined : [],
      });
    else if (list?.items && written) {
      list.items.push(range);
      (list.value as unknown[]).push(value);
      list.valueRange = { start: (list.items[0] ?? range).start - 2, end: range.end + 1 };
    } else return undefined;
  }
  return fields.some(({ items }) => items?.length === 0) ? undefined : fields;
}

/** Undefined unless `source` is a plain YAML map, with no tags or aliases. */
function strictFields(source: string, offset: number): Field[] | undefined {
  // Each replacement keeps the offsets. Text copied from a web page has no-break spaces.
  const tidy = source
    .replace(/(?<=[:-])\u00A0/g, ' ')
    .replace(/^[ \t\u00A0]+/gm, (indent) => ' '.repeat(indent.length))
    .replace(/\r(?!\n)/g, '\n');
  const document = parseDocument(tidy, { uniqueKeys: false, prettyErrors: false });
  if (document.errors.length + document.warnings.length > 0) return undefined;
  if (document.contents === null) return [];
  let isPlain = isMap(document.contents);
  if (/[*&!]/.test(tidy)) {
    visit(document, {
      Node(_key, node) {
        if ('source' in node && !isScalar(node)) isPlain = false;
        if (node.tag || ('anchor' in node && node.anchor)) isPlain = false;
      },
    });
  }
  if (!isPlain || !isMap(document.contents)) return undefined;
  return (document.contents.items as Pair<Node, Node | null>[]).map(({ key, value }) => {
    const keyRange = rangeOfNode(key, offset);
    return {
      key: String(isScalar(key) ? key.value : key),
      keyRange,
      valueRange: value ? rangeOfNode(value, offset) : keyRange,
      value: value?.toJSON() ?? null,
      yaml: value ? { node: value, offset } : undefined,
    };
  });
}

function rangeOfNode(node: Node, offset: number): Range {
  const [start = 0, end = 0] = node.range ?? [];
  return { start: offset + start, end: offset + end };
}

function asText(text: string, field: Omit<Field, 'value'>, findings: Finding[]): Field {
  const { key, keyRange, valueRange: range } = field;
  const written = text
    .slice(range.start, range.end)
    .replace(/(?:(?<![ \t])[ \t]+)?(\r\n?|\n)[ \t]*/g, '\n');
  const value = /^(["']).*\1$/s.test(written) ? written.slice(1, -1) : written;
  const gap = /\s/.test(text[range.start - 1] ?? '') ? '' : ' ';
  findings.push({
    range,
    severity: 'warning',
    code: 'needs-quotes',
    message: `"${key}" was read as text. Put it in quotes, or tools that expect YAML will misread it.`,
    fix: { title: 'Put it in quotes', edits: [{ range, text: gap + JSON.stringify(value) }] },
  });
  return { key, keyRange, valueRange: range, value };
}

function withoutLastComments(text: string): string {
  const lines = text.split(/(?<=[\r\n])/);
  const lastOfValue = lines.findLastIndex((line) => line.trim() && !line.startsWith('#'));
  return lines.slice(0, lastOfValue + 1).join('');
}

/** Reads each top-level key by itself, so that one slip doesn't cost the others. */
function sloppyFields(text: string, block: Range, schema: Schema, findings: Finding[]): Field[] {
  const source = text.slice(block.start, block.end);
  const keys = [...source.matchAll(KEY)];
  const starts: RegExpExecArray[] = [];
  for (const match of keys) {
    // The examples in a long description often have lines such as "user: …".
    const isInProse = starts.at(-1)?.[2] === 'description' && !childSchema(schema, match[2] ?? '');
    if (match[1] === keys[0]?.[1] && !isInProse) starts.push(match);
  }
  if (/^[^\S\r\n]*[^\s#]/m.test(source.slice(0, starts[0]?.index))) {
    const message = 'The frontmatter must be lines of "key: value".';
    findings.push({ range: block, severity: 'error', code: 'syntax', message });
  }
  return starts.map(({ 0: head, 1: indent = '', 2: key = '', index }, position) => {
    const entry = source.slice(index, starts[position + 1]?.index);
    const offset = block.start + index;
    const [field, ...more] = strictFields(entry, offset) ?? [];
    if (field?.key === key && more.length === 0) return field;
    const rest = withoutLastComments(entry.slice(head.length));
    const start = offset + head.length + rest.length - rest.trimStart().length;
    const valueRange = { start, end: start + rest.trim().length };
    const keyRange = { start: offset + indent.length, end: offset + indent.length + key.length };
    const items = rest
      .trim()
      .split(/^[ \t]*- +/m)
      .slice(1)
      .map((item) => item.trimEnd());
    if (!/^[ \t]*[\r\n]\s*- /.test(rest))
      return asText(text, { key, keyRange, valueRange }, findings);
    const value = items.map((item) => item.replace(/^(["'])(.*)\1$/s, '$2'));
    findings.push({
      range: valueRange,
      severity: 'warning',
      code: 'needs-quotes',
      message: `The items of "${key}" were read as text. Put them in quotes.`,
      fix: {
        title: 'Put them in quotes',
        edits: [
          {
            range: { start: offset + head.length, end: valueRange.end },
            text: ` ${JSON.stringify(value)}`,
          },
        ],
      },
    });
    return { key, keyRange, valueRange, value };
  });
}

/** YAML can also succeed and be wrong: `[file]` is a list, and `fix #12` ends at the `#`. */
function asMeant(text: string, field: Field, schema: Schema, findings: Finding[]): Field {
  const { key, value, valueRange } = field;
  const wanted = childSchema(schema, key);
  if (!field.yaml || value === null) return field;
  const comment = /^[ \t]+#.*\S/.exec(text.slice(valueRange.end, valueRange.end + 4096))?.[0];
  const { node } = field.yaml;
  if (comment && PROSE_KEYS.has(key) && isScalar(node) && node.type === 'PLAIN') {
    const whole = { ...valueRange, end: valueRange.end + comment.length };
    return asText(text, { ...field, valueRange: whole }, findings);
  }
  if (wanted?.type === 'boolean' && /^(yes|on|1|true|no|off|0|false)$/i.test(String(value))) {
    return { ...field, value: /^(yes|on|1|true)$/i.test(String(value)) };
  }
  const type = Array.isArray(value) ? 'array' : typeof value;
  if (!allowsType(wanted, 'string') || allowsType(wanted, type)) return field;
  return { ...field, value: text.slice(valueRange.start, valueRange.end).trim(), yaml: undefined };
}

function rangeIn(field: Field, path: KeyPath, part: 'key' | 'value'): Range {
  if (path.length === 0) return part === 'key' ? field.keyRange : field.valueRange;
  const item = field.items?.[Number(path[0])];
  if (item) return item;
  const { node: top, offset = 0 } = field.yaml ?? {};
  const inner = (keys: KeyPath): unknown =>
    top && 'getIn' in top ? top.getIn(keys, true) : undefined;
  const parent = path.length === 1 ? top : inner(path.slice(0, -1));
  const pair =
    isMap(parent) && parent.items.find(({ key }) => isScalar(key) && key.value === path.at(-1));
  const node = part === 'key' && pair ? pair.key : inner(path);
  return isNode(node) ? rangeOfNode(node, offset) : field.valueRange;
}

export function readBlock(text: string, block: Range, schema: Schema): ConfigDocument {
  const findings: Finding[] = [];
  const source = text.slice(block.start, block.end);
  const written =
    simpleFields(source, block.start, schema) ??
    strictFields(source, block.start) ??
    sloppyFields(text, block, schema, findings);
  const fields = new Map<string, Field>();
  for (const field of written.map((each) => asMeant(text, each, schema, findings))) {
    const first = fields.get(field.key);
    if (first) findings.push(duplicateKey(field.key, field.keyRange, first.value, field.value));
    fields.set(field.key, field);
  }
  const members = [...fields.values()].filter(({ value }) => value !== null);
  return {
    value: Object.fromEntries(members.map(({ key, value }) => [key, value])),
    findings,
    rangeOf([key, ...rest], part) {
      const field = fields.get(String(key));
      return field ? rangeIn(field, rest, part) : { start: block.start, end: block.start };
    },
  };
}
