// The top level of a Markdown tree, as ranges of lines.
import MarkdownIt, { type StateBlock, type Token } from 'markdown-it';

/** Indexes into the lines; `end` is the first after it. */
export interface Span {
  start: number;
  end: number;
}

export type Block = Span &
  (
    | { type: 'heading'; level: number; title: string }
    | { type: 'bullets' | 'steps'; items: Span[] }
    | { type: 'paragraph' | 'code' | 'table' | 'quote' | 'rule' | 'comment' | 'tag' }
  );

const TYPES: Record<string, Block['type']> = {
  heading_open: 'heading',
  bullet_list_open: 'bullets',
  ordered_list_open: 'steps',
  paragraph_open: 'paragraph',
  fence: 'code',
  code_block: 'code',
  table_open: 'table',
  blockquote_open: 'quote',
  hr: 'rule',
  comment: 'comment',
  tag: 'tag',
};

const lineAt = ({ src, bMarks, eMarks }: StateBlock, line: number): string =>
  src.slice(bMarks[line], eMarks[line]);

/** Prompts wrap Markdown in tags such as `<rules>`, which HTML blocks would swallow whole. */
function markup(state: StateBlock, start: number, last: number, isProbe: boolean): boolean {
  const first = lineAt(state, start);
  const isComment = first.startsWith('<!--');
  if (!isComment && !/^<\/?[a-z][\w-]*(\s[^<>]*)?>\s*$/i.test(first)) return false;
  let end = start;
  while (isComment && end < last && !lineAt(state, end).includes('-->')) {
    if (lineAt(state, ++end).startsWith('<!--')) return false;
  }
  if (isComment && (end === last || !/-->\s*$/.test(lineAt(state, end)))) return false;
  if (isProbe) return true;
  state.line = end + 1;
  state.push(isComment ? 'comment' : 'tag', '', 0).map = [start, state.line];
  return true;
}

const markdown = new MarkdownIt({ html: false }).disable('reference');
markdown.block.ruler.before('table', 'markup', markup, { alt: ['paragraph', 'blockquote'] });

export function blocksOf(lines: string[]): Block[] {
  const tokens: Token[] = [];
  markdown.block.parse(lines.join('\n'), markdown, {}, tokens);
  const spanOf = ([start, after]: [number, number]): Span => {
    let end = after;
    while (end > start + 1 && !lines[end - 1]?.trim()) end--;
    return { start, end };
  };
  const blocks: Block[] = [];
  for (const [index, { type: name, level, map, tag }] of tokens.entries()) {
    const type = TYPES[name];
    const last = blocks.at(-1);
    if (!map) continue;
    if (level === 1 && name === 'list_item_open' && last && 'items' in last) {
      last.items.push(spanOf(map));
    } else if (level === 0 && type === 'heading') {
      const title = tokens[index + 1]?.content ?? '';
      // A paragraph with a rule straight under it is no title, whatever Markdown makes of it.
      const isProse = map[1] - map[0] > 1 && /\n|[.。]$/.test(title);
      if (isProse) {
        blocks.push({ type: 'paragraph', start: map[0], end: map[1] - 1 });
        blocks.push({ type: 'rule', start: map[1] - 1, end: map[1] });
      } else blocks.push({ type, ...spanOf(map), level: Number(tag[1]), title });
    } else if (level === 0 && (type === 'bullets' || type === 'steps')) {
      blocks.push({ type, ...spanOf(map), items: [] });
    } else if (level === 0 && type) blocks.push({ type, ...spanOf(map) } as Block);
  }
  return blocks;
}
