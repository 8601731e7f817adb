import { readFileSync } from 'node:fs';

/** With the sentence that leads into it. They are for people who have a clone. */
const SHELL_BLOCK = /^(?:.*:\n\n)?```sh\n(?:.*\n)*?```\n\n/gm;
const PICTURE = /^!\[.*\n\n/gm;
const RELATIVE_LINK = /\[([^\]]+)\]\((?!https:)([^)#]+)[^)]*\)/g;

/** The README for VS Code's extension page, which follows and loads only web addresses. */
export function extensionPage(): string {
  return readFileSync('README.md', 'utf8')
    .replace(SHELL_BLOCK, '')
    .replace(PICTURE, '')
    .replace(RELATIVE_LINK, '$1 (`$2`)')
    .replace('## Manual\n', '$&\nThese files are in the extension’s own folder.\n');
}
