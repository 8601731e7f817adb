// Answers the model's `code_graph` calls.
import { join } from 'node:path';
import type { GraphQuestion } from '../../core/graph.ts';
import { count, shorten } from '../../core/text.ts';
import { ToolError } from '../../core/tool.ts';
import type { Workspace } from '../../core/workspace.ts';
import type { Corpus } from '../../graph/corpus.ts';
import { fullName } from '../../graph/outline/outline.ts';
import { answer, type MayRead } from '../../graph/search/answer.ts';
import { callersOf, definitionsOf, heirsOf, type Site } from '../../graph/search/lookup.ts';
import { entityIdOf } from '../../protocol/graph.ts';
import type { ToolResult } from '../../protocol/log.ts';
import { decodeText } from '../../workspace/encoding.ts';
import type { Setup } from '../setup.ts';
import { GraphAccess } from './access.ts';
import { Knowledge } from './knowledge.ts';
import { answerLines, entityLines, relationshipLines } from './text.ts';

const PATIENCE_MS = 10_000;
const MOST_HITS = 10;
const RELATIONSHIPS_A_HIT = 3;
const MOST_SITES = 50;
const MOST_SYMBOLS = 400;

/** A line of text, or a place whose line is still to be quoted. */
type Row = string | (Site & { label: string });

function bounded(rows: Row[], most: number): Row[] {
  return rows.length > most
    ? [...rows.slice(0, most), 'There are more. Use grep to narrow them down.']
    : rows;
}

function outlineRows(corpus: Corpus, path: string): Row[] {
  const file = corpus.files.find((each) => each.path === path);
  if (!file) return [];
  const { symbols, imports } = corpus.outlineOf(file);
  const rows = symbols.map((symbol) => {
    const bases = symbol.bases ? ` (${symbol.bases.join(', ')})` : '';
    return `${symbol.line}-${symbol.endLine} ${symbol.kind} ${fullName(symbol)}${bases}`;
  });
  return bounded(
    imports.length > 0 ? [`imports ${imports.join(', ')}`, ...rows] : rows,
    MOST_SYMBOLS,
  );
}

function searchRows(corpus: Corpus, query: string, mayRead: MayRead, knowledge: Knowledge): Row[] {
  const found = knowledge.beside(answer(corpus, query, MOST_HITS, mayRead), query, MOST_HITS);
  return answerLines(found, ({ kind, path }) => {
    const entity = kind === 'entity' && knowledge.describe(path);
    return entity ? relationshipLines(entity, RELATIONSHIPS_A_HIT) : [];
  });
}

function rowsFor(
  corpus: Corpus,
  { action, query }: GraphQuestion,
  mayRead: MayRead,
  knowledge: Knowledge,
): Row[] {
  if (entityIdOf(query) !== undefined) {
    const entity = knowledge.describe(query);
    return entity ? [entityLines(entity).join('\n')] : [];
  }
  const labelled = (sites: Site[], before: string): Row[] =>
    sites.map((site) => ({
      ...site,
      label: site.symbol ? `${before}${fullName(site.symbol)}` : '',
    }));
  switch (action) {
    case 'search':
      return searchRows(corpus, query, mayRead, knowledge);
    case 'outline':
      return outlineRows(corpus, query);
    case 'callers':
      return bounded(labelled(callersOf(corpus, query, mayRead, MOST_SITES), 'in '), MOST_SITES);
    case 'definition': {
      const heirs = labelled(heirsOf(corpus, query, mayRead), 'extended by ');
      return bounded(
        [...labelled(definitionsOf(corpus, query, mayRead), ''), ...heirs],
        MOST_SITES,
      );
    }
  }
}

async function quoted(rows: Row[], workspace: Workspace): Promise<string[]> {
  const files = new Map<string, string[]>();
  for (const row of rows) {
    if (typeof row === 'string' || files.has(row.path)) continue;
    const bytes = await workspace.read(join(workspace.root, row.path));
    files.set(row.path, (bytes && (await decodeText(bytes)))?.text.split(/\r\n?|\n/) ?? []);
  }
  return rows.map((row) => {
    if (typeof row === 'string') return row;
    const text = shorten(files.get(row.path)?.[row.line - 1]?.trim() ?? '', 200);
    return `${row.path}:${row.line}${row.label && ` (${row.label})`}: ${text}`;
  });
}

export async function askGraph(
  setup: Setup,
  workspace: Workspace,
  question: GraphQuestion,
): Promise<ToolResult> {
  const { action, query, signal } = question;
  const access = await GraphAccess.open(setup);
  const mayRead: MayRead = (path) => question.mayRead(join(workspace.root, path));
  const knowledge = new Knowledge(setup, mayRead);
  const asked = action === 'outline' ? { ...question, query: workspace.display(query) } : question;
  const rows = await access
    .current((corpus) => rowsFor(corpus, asked, mayRead, knowledge), { ms: PATIENCE_MS, signal })
    .catch((error) => {
      throw signal.aborted ? error : new ToolError(`${error.message} Use grep instead.`);
    });
  const { progress } = access.graph;
  const lines = [
    ...(rows.length > 0
      ? await quoted(rows, workspace)
      : ['The index has nothing for that. Try grep or read_file.']),
    ...(progress
      ? [`The index is still being built: ${progress.done} of ${progress.total} files.`]
      : []),
  ];
  return { status: 'ok', text: lines.join('\n'), summary: count(rows.length, 'result') };
}
