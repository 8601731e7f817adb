// Marks Find's matches without touching the page's elements.
import { type Match, patternOf } from './find.ts';

/** More marks than this would only slow typing down. */
const MOST_MARKS = 1000;

/** A match can span elements, as one across a link or a changed word does. */
function rangesIn(element: Element, query: string): Range[] {
  const walker = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
  const pieces: { node: Node; start: number }[] = [];
  let text = '';
  for (let node = walker.nextNode(); node; node = walker.nextNode()) {
    // It only repeats the line above it, and Find counts that once.
    if (node.parentElement?.closest('.call .command, .screen-reader-only')) continue;
    pieces.push({ node, start: text.length });
    text += node.textContent;
  }
  return [...text.matchAll(patternOf(query))].slice(0, MOST_MARKS).flatMap((match) => {
    const end = match.index + match[0].length;
    const from = pieces.findLast(({ start }) => start <= match.index);
    const to = pieces.findLast(({ start }) => start < end);
    if (!from || !to) return [];
    const range = new Range();
    range.setStart(from.node, match.index - from.start);
    range.setEnd(to.node, end - to.start);
    return range;
  });
}

/** Through every scrolling box that it is in, such as a command's output. */
function scrollTo(range: Range, viewport: Element): void {
  let box = range.startContainer.parentElement;
  for (; box && viewport.contains(box); box = box.parentElement) {
    const target = range.getBoundingClientRect();
    const { top, left, right, height } = box.getBoundingClientRect();
    box.scrollTop += target.top - top - height / 2;
    if (target.left < left || target.right > right) box.scrollLeft += target.left - left - 24;
  }
}

export function showMatch(viewport: Element, query: string, { position, nth }: Match): void {
  const row = viewport.querySelector(`.row[data-position="${position}"]`);
  const inRow = row ? rangesIn(row, query) : [];
  const current = inRow[nth] ?? inRow.at(-1);
  CSS.highlights.set('match', new Highlight(...rangesIn(viewport, query), ...inRow));
  CSS.highlights.set('current-match', new Highlight(...(current ? [current] : [])));
  if (current) scrollTo(current, viewport);
  else row?.scrollIntoView({ block: 'center' });
}

export function clearMatches(): void {
  CSS.highlights.clear();
}
