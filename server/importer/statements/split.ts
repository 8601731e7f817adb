// Cuts an instruction file into statements that each make sense alone. No word is changed.
import { findIncludes } from '../../context/includes.ts';
import { type Block, blocksOf, type Span } from './blocks.ts';
import { isDirective, plain } from './cues.ts';

export interface Statement extends Span {
  /** The titles above it, outermost first. */
  titles: string[];
  /** The lines of those titles, and of its lead-in. */
  context: Span[];
  leadIn?: Span;
  isProcedure?: boolean;
}

export interface Omission extends Span {
  reason: string;
  /** It says nothing by itself, so a file that has only such lines is empty. */
  isFrame: boolean;
}

export interface Split {
  statements: Statement[];
  omissions: Omission[];
}

type Heading = Extract<Block, { type: 'heading' }>;
type List = Extract<Block, { items: Span[] }>;

/** Below any heading, so that the next one ends a tag that was never closed. */
const TAG_LEVEL = 7;
const ABOUT_ITSELF =
  /^(this|the) (file|document|guide) (provides|contains|gives|offers) [^.]*(guidance|instructions|guidelines|context)\b[^.]*(\.ai[^.]*)?\.?$/i;
const LOOKS_BACK =
  /^(this(?! (project|repo|repository|package|app|codebase|file|directory|folder)\b)|that|these|those|it|they|then|otherwise|instead|however|but|or|also|and|so|here|for example|for instance|e\.g|(good|bad|correct|incorrect|wrong|right|example|examples|why|reason|output|note)(?=\b[^.]{0,30}:|$)|(before|after)(?=:))\b|^(例|これ|それ|理由|示例|例如)/i;
const STEP_TITLE = /^\W*(step|phase|stage|ステップ|手順|步骤)\s*\d/i;

class Splitter implements Split {
  readonly statements: Statement[] = [];
  readonly omissions: Omission[] = [];
  private readonly blocks: Block[];
  private next = 0;
  private headings: Heading[] = [];
  /** The statement that a code block or an afterthought would belong to. */
  private open?: Statement;

  constructor(private readonly lines: string[]) {
    this.blocks = blocksOf(lines);
    for (let block = this.take(); block; block = this.take()) this.read(block);
  }

  private take(): Block | undefined {
    return this.blocks[this.next++];
  }

  private textOf({ start, end }: Span): string {
    return this.lines.slice(start, end).join('\n');
  }

  private omit({ start, end }: Span, reason: string, isFrame = true): void {
    this.omissions.push({ start, end, reason, isFrame });
    this.open = undefined;
  }

  private add({ start, end }: Span, more: Pick<Statement, 'leadIn' | 'isProcedure'> = {}): void {
    const titles = this.headings.map(({ title }) => title).filter(Boolean);
    const context = [...this.headings, ...(more.leadIn ? [more.leadIn] : [])];
    this.open = { start, end, titles, context, ...more };
    this.statements.push(this.open);
  }

  private attach(span: Span): void {
    if (this.open) this.open.end = span.end;
    else this.add(span);
  }

  private read(block: Block): void {
    if (block.type === 'heading') this.readHeading(block);
    else if (block.type === 'tag') this.readTag(block);
    else if (block.type === 'paragraph') this.readParagraph(block);
    else if ('items' in block) this.readList(block);
    else if (block.type === 'rule') this.omit(block, 'A dividing line.');
    else if (block.type === 'comment') this.omit(block, 'A comment for maintainers.', false);
    else if (block.type === 'quote' && !this.endsOpen()) this.add(block);
    else this.attach(block);
  }

  private endsOpen(): boolean {
    return this.open !== undefined && /[:：]\W*$/.test(this.lines[this.open.end - 1] ?? '');
  }

  /** Takes the blocks up to the one that `ends` it, and gives the last line. */
  private takeUntil(from: Span, ends: (block: Block) => boolean): Span {
    let { end } = from;
    for (
      let block = this.blocks[this.next];
      block && !ends(block);
      block = this.blocks[++this.next]
    )
      end = block.end;
    return { start: from.start, end };
  }

  private readHeading(heading: Heading): void {
    const { level, title } = heading;
    this.headings = this.headings.filter((above) => above.level < level);
    const isAbove = (block?: Block): block is Heading =>
      block?.type === 'heading' && block.level <= level;
    if (STEP_TITLE.test(title)) {
      const ends = (block: Block): boolean =>
        isAbove(block) && (block.level < level || !STEP_TITLE.test(block.title));
      this.add(this.takeUntil(heading, ends), { isProcedure: true });
      return;
    }
    const following = this.blocks[this.next];
    if ((!following || isAbove(following)) && isDirective(title)) this.add(heading);
    else {
      this.omit(heading, 'A heading. Each statement under it keeps it.');
      this.headings.push(heading);
    }
  }

  private readTag(tag: Block): void {
    const text = this.textOf(tag).trim();
    const [, closes, name = ''] = /^<(\/?)([\w-]+)/.exec(text) ?? [];
    if (!closes && /example/i.test(name)) {
      const isClosing = (block: Block): boolean => this.textOf(block).includes(`</${name}>`);
      const body = this.takeUntil(tag, (block) => isClosing(block) || block.type === 'heading');
      const last = this.blocks[this.next];
      this.attach(last && isClosing(last) ? { ...body, end: this.take()?.end ?? body.end } : body);
      return;
    }
    this.omit(tag, 'A tag. Each statement inside it keeps it.');
    if (closes) {
      const opened = this.headings.findLastIndex(({ title }) => title.startsWith(`<${name}`));
      if (opened >= 0) this.headings.length = opened;
    } else if (!/\/>$|^<(br|hr|img)\b/.test(text))
      this.headings.push({ ...tag, type: 'heading', level: TAG_LEVEL, title: text });
  }

  /** "All changes must consider:", and then subheadings or titled lists. */
  private introducesSections(text: string): boolean {
    const [following, third] = this.blocks.slice(this.next, this.next + 2);
    const isSection =
      following?.type === 'heading'
        ? following.level > (this.headings.at(-1)?.level ?? 0) && !STEP_TITLE.test(following.title)
        : following?.type === 'paragraph' &&
          third?.type === 'bullets' &&
          /^\*\*.*\*\*:?$/.test(this.textOf(following));
    return isSection && /^.{1,200}[:：]$/.test(text);
  }

  private readParagraph(paragraph: Block): void {
    const text = this.textOf(paragraph).trim();
    const following = this.blocks[this.next];
    const lines = text.split('\n');
    if (lines.every((line) => isOnlyInclude(line.trim()))) {
      this.omit(paragraph, 'It includes another file, which stays where it is.', false);
    } else if (ABOUT_ITSELF.test(text.replace(/\s+/g, ' '))) {
      this.omit(paragraph, 'It describes the file itself.');
    } else if (following && 'items' in following && leadsIn(text, paragraph, following)) {
      this.next++;
      this.readList(following, paragraph);
    } else if (this.introducesSections(text)) {
      this.omit(paragraph, 'A lead-in. Each statement under it keeps it.');
      const level = (this.headings.at(-1)?.level ?? 0) + 0.5;
      this.headings.push({ ...paragraph, type: 'heading', level, title: text });
    } else if (this.open && (this.endsOpen() || LOOKS_BACK.test(plain(text)))) {
      this.attach(paragraph);
    } else if (lines.length > 1 && lines.every(isWholeOrder)) {
      for (let start = paragraph.start; start < paragraph.end; start++)
        this.add({ start, end: start + 1 });
    } else this.add(paragraph);
  }

  private readList(list: List, leadIn?: Span): void {
    const whole = { start: (leadIn ?? list).start, end: list.end };
    const texts = list.items.map((item) => this.textOf(item));
    const lead = leadIn ? this.textOf(leadIn) : '';
    if (texts.every((text) => /^\s*\S+\s+\[[^\]]*\]\(#[^)]*\)\s*$/m.test(text))) {
      this.omit(whole, 'A table of contents.');
    } else if (list.type === 'steps') {
      const steps = this.statements.findLast(({ isProcedure }) => isProcedure);
      const goesOn = Number.parseInt(texts[0] ?? '', 10) > 1;
      if (goesOn && steps && steps.start > (this.omissions.at(-1)?.start ?? -1)) {
        this.statements.length = this.statements.lastIndexOf(steps) + 1;
        this.open = steps;
        this.attach(whole);
      } else this.add(whole, { isProcedure: true });
    } else if (this.open && leadIn && LOOKS_BACK.test(plain(lead)) && lead.length < 40) {
      this.attach(whole);
    } else if (isEnumeration(texts, lead)) this.add(whole);
    else {
      if (leadIn) this.omit(leadIn, 'A lead-in. Each statement under it keeps it.');
      for (const item of list.items) {
        if (isOnlyInclude(plain(this.textOf(item))))
          this.omit(item, 'It includes another file, which stays where it is.', false);
        else this.add(item, { leadIn });
      }
    }
  }
}

function isOnlyInclude(line: string): boolean {
  return /^@(include\s+.*|\S+)$/.test(line) && findIncludes(line).length > 0;
}

function leadsIn(text: string, paragraph: Span, list: Span): boolean {
  const isTitle = !text.includes('\n') && text.length < 60 && !/[.。!]\W*$/.test(text);
  const pointsOn = /[:：]\W*$|\b(following|below|these)\b[^.]*\.?$|以下|次の|如下/.test(text);
  return isTitle || pointsOn || paragraph.end === list.start;
}

/** In a plain-text file, rules often stand one to a line. */
function isWholeOrder(line: string): boolean {
  return (
    /^\P{Ll}/u.test(line) &&
    !/[,:：]\s*$/.test(line) &&
    !LOOKS_BACK.test(line) &&
    isDirective(line.split(/\.\s/)[0] ?? '')
  );
}

/** Names of things, or conditions that only hold together: one alone would mislead. */
function isEnumeration(items: string[], leadIn: string): boolean {
  const isCondition = /\b(if|when|unless|(?:any|all|one|either) of[^.]*)\W*$/i.test(leadIn);
  const isTerm = (item: string): boolean =>
    /^\s*\S+\s+(`|\*\*|\[|[^:：]{1,50}[:：])/.test(item) ||
    (item.length < 40 && item.trim().split(/\s+/).length <= 5);
  const orders = items.filter(isDirective).length;
  if (isCondition || leadIn.length > 300) return true;
  if (items.length < 2) return false;
  return leadIn ? orders * 3 < items.length : orders === 0 && items.every(isTerm);
}

export function splitStatements(lines: string[]): Split {
  const { statements, omissions } = new Splitter(lines);
  return { statements, omissions };
}
