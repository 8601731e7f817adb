// Tells whether the instruction files that are read in place already say what a record says.
import { type SteeringRecord, sourcePathOf } from '../../config/steering/record-fields.ts';
import type { Instructions } from '../../context/instructions.ts';

const MARKERS = /^(?:\s*(?:>|[-*+] |\d+[.)] |#{1,6} ))*/;

const plainLines = (text: string): string[] =>
  text
    .replace(/<!--(?:(?!<!--|-->)[\s\S])*-->/g, '')
    .split('\n')
    .map((line) => line.replace(MARKERS, '').replace(/\s+/g, ' ').trim())
    .filter(Boolean);

export class GivenText {
  private readonly lines = new Set<string>();
  private readonly bySource = new Map<string, string>();

  add({ source, text }: Instructions): void {
    const lines = plainLines(text);
    for (const line of lines) this.lines.add(line);
    this.bySource.set(source, lines.join(' '));
  }

  covers({ fields, body }: SteeringRecord): boolean {
    if (this.lines.size === 0) return false;
    const source = this.bySource.get(sourcePathOf(fields) ?? '');
    const [, heading = '', rest = body] = /^(#{1,6} .*)\n([\s\S]+)/.exec(body) ?? [];
    // In its own source, a statement may be part of a line, and its heading is the one it had.
    const headings = source === undefined ? plainLines(heading.replaceAll(' › ', '\n')) : [];
    return [...headings, ...plainLines(rest)].every(
      (line) => this.lines.has(line) || source?.includes(line),
    );
  }
}
