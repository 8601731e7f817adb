// The one reader of JSON as people save it: with comments, trailing commas, a BOM or CRLF.
import {
  findNodeAtLocation,
  type Node,
  type ParseError,
  parseTree,
  printParseErrorCode,
} from 'jsonc-parser';
import {
  type ConfigDocument,
  duplicateKey,
  type Finding,
  type KeyPath,
  type Range,
  START,
  unreadable,
} from './document.ts';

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
      findings.push(duplicateKey(key.value, rangeOfNode(key), members.get(key.value), value));
    }
    members.set(key.value, value);
  }
  return Object.fromEntries(members);
}

function closestNode(tree: Node, path: KeyPath): Node {
  return findNodeAtLocation(tree, path) ?? closestNode(tree, path.slice(0, -1));
}

export function parseJsonDocument(text: string): ConfigDocument {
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
      const node = tree && closestNode(tree, path);
      const key = node?.parent?.type === 'property' ? node.parent.children?.[0] : undefined;
      const chosen = (part === 'key' && key) || node;
      return chosen ? rangeOfNode(chosen) : START;
    },
  };
}
