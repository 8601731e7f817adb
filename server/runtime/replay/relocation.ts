// Translates between a project's paths and those of its scratch copy.
import { homedir } from 'node:os';
import { join, relative } from 'node:path';
import { pathToFileURL } from 'node:url';
import { isInside, withSlashes } from '../../core/paths.ts';
import { escapeRegExp } from '../../core/text.ts';

const SPELLINGS: ((path: string) => string)[] = [
  (path) => path,
  withSlashes,
  (path) => path.replaceAll(' ', '\\ '),
  (path) => pathToFileURL(path).pathname,
];

/** Replaces whole paths only, so `/work/cart` is not found in `/work/cart-old`. */
function replacing(pairs: [from: string, to: string][]): (text: string) => string {
  // Of two spellings that are alike, the plainer is meant.
  const replacements = new Map(pairs.toReversed());
  const pattern = new RegExp(
    `(?<![\\w.-])(${[...replacements.keys()].map(escapeRegExp).join('|')})(?!\\.?[\\w-])`,
    'g',
  );
  return (text) => text.replace(pattern, (found) => replacements.get(found) ?? found);
}

export class Relocation {
  readonly textInCopy: (text: string) => string;
  readonly inProject: (text: string) => string;

  constructor(
    readonly project: string,
    readonly copy: string,
  ) {
    const fromHome = withSlashes(relative(homedir(), project));
    const homes = isInside(homedir(), project) && fromHome ? ['~', '$HOME', `\${HOME}`] : [];
    const pairs = SPELLINGS.map((spell): [string, string] => [spell(project), spell(copy)]);
    this.textInCopy = replacing([
      ...pairs,
      ...homes.map((home): [string, string] => [`${home}/${fromHome}`, copy]),
    ]);
    this.inProject = replacing(pairs.map(([real, copied]) => [copied, real]));
  }

  pathInCopy(path: string): string {
    return isInside(this.project, path) ? join(this.copy, relative(this.project, path)) : path;
  }
}
