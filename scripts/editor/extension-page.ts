import { readFileSync } from 'node:fs';

/** The README for VS Code's extension page, which can neither follow nor load a relative address. */
export function extensionPage(): string {
  return readFileSync('README.md', 'utf8')
    .replace(/(?<!!)\[([^\]]+)\]\((?!https:)([^)#]+)[^)]*\)/g, '$1 (`$2`)')
    .replace(
      /(?<=\]\()docs\/[^)]+\.png(?=\))/g,
      (file) => `data:image/png;base64,${readFileSync(file, 'base64')}`,
    );
}
