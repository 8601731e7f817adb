// Reads a file's outline with tree-sitter.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Language, type Node, Parser, Query, type QueryMatch } from 'web-tree-sitter';
import type { Grammar } from '../file-kinds.ts';
import { PATTERNS } from './languages.ts';
import type { Calls, CodeSymbol, Outline, SymbolKind } from './outline.ts';

/** A file that takes longer is searched as plain text. */
const PATIENCE_MS = 5000;
const OWNERS: SymbolKind[] = ['class', 'interface', 'type', 'implementation'];
const PIECE = /operator(?:\(\)|\[\]|[-+*/%^&|~!=<>,]+)|[\p{L}\p{N}_$~#?!]+|[<[()\]>]/gu;

interface Found extends CodeSymbol {
  start: number;
  end: number;
}

export interface Parsed extends Outline {
  calls: Calls;
}

/** `a::B<T>::c` gives a, B and c. */
function partsOf({ text, type }: Node): string[] {
  if (type === 'string') return [text.slice(1, -1)];
  const parts: string[] = [];
  let depth = 0;
  for (const [piece] of text.matchAll(PIECE)) {
    // A bracket before any name, as in `[Symbol.iterator]`, holds the name.
    if ('<[('.includes(piece)) depth += Math.sign(parts.length);
    else if ('>])'.includes(piece)) depth = Math.max(0, depth - 1);
    else if (depth === 0) parts.push(piece);
  }
  return parts.length > 0 ? parts : [text];
}

function definitionIn({ captures }: QueryMatch): Found | undefined {
  const nodeOf = (wanted: string): Node | undefined =>
    captures.find(({ name }) => name === wanted)?.node;
  const whole = captures.find(({ name }) => name !== 'name' && name !== 'owner');
  const [named, owner] = [nodeOf('name'), nodeOf('owner')];
  if (!whole) return undefined;
  const { startIndex: start, endIndex: end, endPosition } = whole.node;
  if (!named) return { name: '', kind: 'function', line: 0, endLine: 0, start, end };
  const parts = partsOf(named);
  const line = named.startPosition.row + 1;
  return {
    name: parts.at(-1) ?? '',
    kind: whole.name as SymbolKind,
    line,
    endLine: Math.max(line, endPosition.row + Math.sign(endPosition.column)),
    owner: owner ? partsOf(owner).at(-1) : parts.at(-2),
    start,
    end,
  };
}

/** Gives each its owner, and leaves out local variables and the scopes, which have no name. */
function nested(found: Found[]): Found[] {
  const open: Found[] = [];
  const isGeneral = ({ kind }: Found): number => Number(kind === 'variable' || kind === 'type');
  found.sort((a, b) => a.start - b.start || b.end - a.end || isGeneral(a) - isGeneral(b));
  return found.filter((symbol) => {
    while ((open.at(-1)?.end ?? Infinity) <= symbol.start) open.pop();
    const outer = open.at(-1);
    // Two patterns may match one declaration.
    if (outer?.start === symbol.start && outer.name === symbol.name) return false;
    const isMember = outer && OWNERS.includes(outer.kind);
    if (symbol.kind === 'variable' && outer && !isMember && outer.start !== symbol.start)
      return false;
    if (isMember) symbol.owner ??= outer.name;
    if (symbol.owner && symbol.kind === 'function') symbol.kind = 'method';
    open.push(symbol);
    return symbol.name !== '';
  });
}

function outlineOf(matches: QueryMatch[]): Parsed {
  const found: Found[] = [];
  const bases: Node[] = [];
  const imports = new Set<string>();
  const calls = new Map<string, number[]>();
  for (const match of matches) {
    const reference = match.captures.find(({ name }) => /^(call|import|base)$/.test(name));
    const definition = reference ? undefined : definitionIn(match);
    if (definition) found.push(definition);
    else if (reference?.name === 'base') bases.push(reference.node);
    else if (reference?.name === 'import')
      imports.add(reference.node.text.replace(/^["<`]|[">`]$/g, '').replace(/\s+/g, ' '));
    else if (reference) {
      const name = partsOf(reference.node).at(-1) ?? '';
      const line = reference.node.startPosition.row + 1;
      if (!calls.get(name)?.push(line)) calls.set(name, [line]);
    }
  }
  const symbols = nested(found);
  const owners = symbols.filter(({ kind }) => OWNERS.includes(kind));
  for (const base of bases) {
    const at = base.startIndex;
    const heir = owners.findLast(({ start, end }) => start <= at && at < end);
    if (heir) heir.bases = [...(heir.bases ?? []), partsOf(base).at(-1) ?? ''];
  }
  return {
    symbols: symbols.map(({ start: _start, end: _end, ...symbol }) => symbol),
    imports: [...imports],
    calls: [...calls],
  };
}

export class Outliner {
  private readonly loaded = new Map<Grammar, { parser: Parser; query: Query }>();

  /** `folder` has the WebAssembly files. */
  constructor(private readonly folder: string) {}

  private async load(grammar: Grammar): Promise<{ parser: Parser; query: Query }> {
    const bytesOf = (name: string): Buffer => readFileSync(join(this.folder, `${name}.wasm`));
    if (this.loaded.size === 0) await Parser.init({ wasmBinary: bytesOf('web-tree-sitter') });
    const language = await Language.load(bytesOf(`tree-sitter-${grammar}`));
    const parser = new Parser().setLanguage(language);
    const tools = { parser, query: new Query(language, PATTERNS[grammar]) };
    this.loaded.set(grammar, tools);
    return tools;
  }

  async parse(grammar: Grammar, text: string): Promise<Parsed | undefined> {
    const { parser, query } = this.loaded.get(grammar) ?? (await this.load(grammar));
    const deadline = performance.now() + PATIENCE_MS;
    const options = { progressCallback: () => performance.now() > deadline };
    const tree = parser.parse(text, null, options);
    if (!tree) return void parser.reset();
    try {
      return outlineOf(query.matches(tree.rootNode, options));
    } finally {
      tree.delete();
    }
  }
}
