export interface PatchLine {
  kind: 'added' | 'removed' | 'context' | 'gap' | 'remark';
  text: string;
  /** In the old file for a removed line, else in the new one. */
  number?: number;
  /** The part of `text` that differs from the line which it replaces or is replaced by. */
  changed?: { start: number; end: number };
}

const HUNK_HEADER = /^@@ -(\d+)(?:,\d+)? \+(\d+)/;

/** Reads unified-diff hunks into lines to draw. */
export function parsePatch(patch: string): PatchLine[] {
  const lines: PatchLine[] = [];
  let oldNumber = 0;
  let newNumber = 0;
  for (const line of patch.split('\n')) {
    const header = HUNK_HEADER.exec(line);
    const text = line.slice(1);
    if (header) {
      [oldNumber, newNumber] = [Number(header[1]), Number(header[2])];
      if (lines.length > 0) lines.push({ kind: 'gap', text: '' });
    } else if (line.startsWith('+')) {
      lines.push({ kind: 'added', text, number: newNumber++ });
    } else if (line.startsWith('-')) {
      lines.push({ kind: 'removed', text, number: oldNumber++ });
    } else if (line.startsWith(' ')) {
      lines.push({ kind: 'context', text, number: newNumber++ });
      oldNumber++;
    } else if (line !== '') {
      lines.push({ kind: 'remark', text: line.replace(/^\\ /, '') });
    }
  }
  hideUniformCarriageReturns(lines);
  markChangedParts(lines);
  return lines;
}

/** In a CRLF file they are noise. Where line ends are mixed, they may be the change itself. */
function hideUniformCarriageReturns(lines: PatchLine[]): void {
  const endedLines = lines.filter(
    (line, index) => line.number !== undefined && lines[index + 1]?.kind !== 'remark',
  );
  if (!endedLines.every((line) => line.text.endsWith('\r'))) return;
  for (const line of endedLines) line.text = line.text.slice(0, -1);
}

/** Pairs each run of removed lines with the added run after it, if both have the same length. */
function markChangedParts(lines: PatchLine[]): void {
  let index = 0;
  const takeRun = (kind: PatchLine['kind']): PatchLine[] => {
    const start = index;
    while (lines[index]?.kind === kind) index++;
    return lines.slice(start, index);
  };
  while (index < lines.length) {
    const [removed, added] = [takeRun('removed'), takeRun('added')];
    if (removed.length + added.length === 0) index++;
    if (removed.length !== added.length) continue;
    for (const [position, before] of removed.entries()) {
      const after = added[position];
      if (after) markDifference(before, after);
    }
  }
}

/** Whole words are compared, so that a mark never starts inside one. */
function markDifference(before: PatchLine, after: PatchLine): void {
  const wordsOf = (line: PatchLine): string[] => line.text.match(/[\p{L}\p{M}\p{N}_]+|./gsu) ?? [];
  const [old, fresh] = [wordsOf(before), wordsOf(after)];
  const start = sharedStart(old, fresh);
  const end = sharedStart(old.slice(start.length).reverse(), fresh.slice(start.length).reverse());
  const [startLength, endLength] = [start.join('').length, end.join('').length];
  if (startLength + endLength === 0) return;
  for (const line of [before, after]) {
    line.changed = { start: startLength, end: line.text.length - endLength };
  }
}

function sharedStart(first: string[], second: string[]): string[] {
  const difference = first.findIndex((word, index) => word !== second[index]);
  return difference === -1 ? first : first.slice(0, difference);
}
