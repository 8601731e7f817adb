// Changes JSON text by the smallest edit, so that comments and layout stay as they were.
import { findNodeAtLocation, type Node, parseTree, stripComments } from 'jsonc-parser';
import type { ConfigFile } from './config-file.ts';
import type { Edit, KeyPath } from './document.ts';
import { nested } from './variables.ts';

const insertion = (offset: number, text: string): Edit => ({
  range: { start: offset, end: offset },
  text,
});

const treeOf = (text: string): Node | undefined =>
  parseTree(text.replace(/^\uFEFF/, ' '), [], {
    allowTrailingComma: true,
    allowEmptyContent: true,
  });

const lineEndOf = (text: string): string => (text.includes('\r\n') ? '\r\n' : '\n');

function indentAt(text: string, offset: number): string {
  return /^[ \t]*/.exec(text.slice(text.lastIndexOf('\n', offset) + 1))?.[0] ?? '';
}

function appendMember(text: string, container: Node, key: string | number, value: unknown): Edit[] {
  const closing = container.offset + container.length - 1;
  const last = container.children?.at(-1);
  const lastEnd = last ? last.offset + last.length : container.offset + 1;
  const after = text.slice(lastEnd, closing);
  const hasComma = stripComments(after).includes(',');
  const isOneLine = !text.slice(container.offset, closing).includes('\n');
  const name = container.type === 'object' ? `${JSON.stringify(key)}: ` : '';
  const edits = last && !hasComma ? [insertion(lastEnd, ',')] : [];
  const end = lastEnd + after.trimEnd().length;
  if (isOneLine && (last || container.parent)) {
    return [...edits, insertion(end, `${last ? ' ' : ''}${name}${JSON.stringify(value)}`)];
  }
  const unit = /^[ \t]+(?=")/m.exec(text)?.[0] ?? '  ';
  const own = indentAt(text, container.offset);
  const indent =
    last && indentAt(text, last.offset) !== own ? indentAt(text, last.offset) : own + unit;
  const newLine = lineEndOf(text) + indent;
  const member = name + JSON.stringify(value, null, unit).replaceAll('\n', newLine);
  return [
    ...edits,
    insertion(end, newLine + member + (hasComma ? ',' : '') + (isOneLine ? lineEndOf(text) : '')),
  ];
}

/** An index past a list's end appends to it. `text` must parse. */
export function editsToSet(text: string, path: KeyPath, value: unknown): Edit[] {
  const tree = treeOf(text);
  if (!tree) {
    const whole = `${/[^\n]$/.test(text) ? '\n' : ''}${JSON.stringify(nested(path, value), null, 2)}\n`;
    return [insertion(text.length, whole.replaceAll('\n', lineEndOf(text)))];
  }
  let depth = path.length;
  while (depth > 0 && !findNodeAtLocation(tree, path.slice(0, depth))) depth--;
  const node = findNodeAtLocation(tree, path.slice(0, depth)) ?? tree;
  const [key, ...rest] = path.slice(depth);
  if (key !== undefined && node.type === (typeof key === 'number' ? 'array' : 'object')) {
    return appendMember(text, node, key, nested(rest, value));
  }
  const range = { start: node.offset, end: node.offset + node.length };
  return [{ range, text: JSON.stringify(nested(path.slice(depth), value)) }];
}

/** Takes a key out with its comma, and with its line if it has that to itself. */
export function editsToRemove({ text, rangeOf }: ConfigFile, path: KeyPath): Edit[] {
  const code = stripComments(text, ' ');
  const { start } = rangeOf(path, 'key');
  const { end } = rangeOf(path, 'value');
  const next = end + code.slice(end).search(/\S/);
  const previous = code.slice(0, start).trimEnd().length - 1;
  const comma = [next, previous].find((offset) => code[offset] === ',');
  const spaceStart = text.slice(0, start).trimEnd().length;
  // Joining the rest of the line to a comment above would comment it out.
  const ranges = [{ start: spaceStart === previous + 1 ? spaceStart : start, end }];
  if (comma !== undefined) ranges.push({ start: comma, end: comma + 1 });
  return ranges.map((range) => ({ range, text: '' }));
}
