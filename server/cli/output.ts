import { inert } from './terminal.ts';

export function printJson(value: unknown): void {
  process.stdout.write(`${JSON.stringify(value)}\n`);
}

export function printLines(lines: string[]): void {
  process.stdout.write(inert(lines.map((line) => `${line}\n`).join('')));
}

/** With every column but the last padded. */
export function printTable(rows: string[][]): void {
  const widthOf = (column: number): number =>
    Math.min(
      60,
      rows.reduce((widest, row) => Math.max(widest, row[column]?.length ?? 0), 0),
    );
  const widths = (rows[0] ?? []).map((_cell, column) => widthOf(column));
  printLines(
    rows.map((row) =>
      row
        .map((cell, column) => cell.padEnd(widths[column] ?? 0))
        .join('  ')
        .trimEnd(),
    ),
  );
}
