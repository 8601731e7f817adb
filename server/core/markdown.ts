// Keeps text as text in the Markdown that we write.

/** More backticks than any run of them in `text`. */
export function fenceFor(text: string, least = 1): string {
  const runs: string[] = text.match(/`+/g) ?? [];
  return '`'.repeat(runs.reduce((most, { length }) => Math.max(most, length + 1), least));
}

export function codeSpan(line: string): string {
  const fence = fenceFor(line);
  return fence.length > 1 ? `${fence} ${line} ${fence}` : `${fence}${line}${fence}`;
}
