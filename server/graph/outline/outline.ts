// What one file defines and refers to.

export type SymbolKind =
  'function' | 'method' | 'class' | 'interface' | 'type' | 'variable' | 'implementation';

export interface CodeSymbol {
  name: string;
  kind: SymbolKind;
  line: number;
  endLine: number;
  /** The class or type that it is a member of. */
  owner?: string;
  /** What it extends or implements. */
  bases?: string[];
}

export interface Outline {
  /** In the order in which they start. */
  symbols: CodeSymbol[];
  /** As they are written. */
  imports: string[];
}

/** For each name that is called, the lines. */
export type Calls = [name: string, lines: number[]][];

export const fullName = ({ owner, name }: CodeSymbol): string =>
  owner ? `${owner}.${name}` : name;

/** The innermost one. */
export const symbolAt = (symbols: CodeSymbol[], line: number): CodeSymbol | undefined =>
  symbols.findLast((symbol) => symbol.line <= line && line <= symbol.endLine);
