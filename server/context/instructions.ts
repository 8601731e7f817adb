// Instruction files, with what they include. The same text never reaches the model twice.
import { statSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { homedir } from 'node:os';
import { basename, dirname, join, resolve } from 'node:path';
import { Failure } from '../core/failure.ts';
import { displayPath } from '../core/paths.ts';
import { formatBytes, withLf } from '../core/text.ts';
import { decodeText } from '../workspace/encoding.ts';
import { realPath } from '../workspace/real-path.ts';
import { findIncludes } from './includes.ts';

const NAMES = ['AGENTS.md', 'CLAUDE.md', '.claude/CLAUDE.md', 'OCULUS.md', '.oculus/OCULUS.md'];
const LARGEST_FILE = 256 * 1024;
const LARGEST_TOTAL = 1024 * 1024;
const DEEPEST_INCLUDE = 10;

export interface Instructions {
  /** Where the text is from, as the model is told. */
  source: string;
  text: string;
}

/** Whether a file may be sent: `from` names it, and it really is at `target`. */
export type Admission = (file: {
  from: string;
  path: string;
  target: string;
  text: string;
}) => boolean;

export const instructionFiles = (folder: string): string[] =>
  NAMES.map((name) => join(folder, name));

export const isInstructionFile = (path: string): boolean => NAMES.includes(basename(path));

export const resolveInclude = (from: string, path: string): string =>
  resolve(dirname(from), path.replace(/^~(?=[\\/])/, homedir));

export const presentInstructions = ({ source, text }: Instructions): string =>
  `Follow these instructions from ${source}:\n\n${text}`;

function sizeOfFile(path: string): number | undefined {
  try {
    const info = statSync(path, { throwIfNoEntry: false });
    return info?.isFile() ? info.size : undefined;
  } catch {
    // Prose after an "@" can be any text, most of which is no path at all.
    return undefined;
  }
}

function overLimit(path: string, what: string): Failure {
  return new Failure({
    code: 'settings',
    message: `${path} ${what}.`,
    hint: 'Instructions go into every request, so keep them short and name other files in backticks.',
    remedy: { kind: 'open-file', path, line: 1 },
  });
}

export class InstructionReader {
  readonly notices: string[] = [];
  private readonly visited = new Set<string>();
  private readonly texts = new Set<string>();
  private size = 0;

  constructor(
    private readonly project: string,
    private readonly admits: Admission,
  ) {}

  /** False for text that was already given. */
  claim(text: string): boolean {
    const isNew = text !== '' && !this.texts.has(text);
    this.texts.add(text);
    return isNew;
  }

  /** Those of the files that exist and weren't read before, each followed by its includes. */
  async read(paths: string[]): Promise<Instructions[]> {
    const found: Instructions[] = [];
    for (const path of paths) found.push(...(await this.readOne(path, path, 0)));
    return found;
  }

  private async readOne(path: string, from: string, depth: number): Promise<Instructions[]> {
    const size = sizeOfFile(path);
    if (size === undefined) return [];
    const target = await realPath(path);
    if (this.visited.has(target)) return [];
    this.visited.add(target);
    const source = displayPath(this.project, path);
    const decoded = size <= LARGEST_FILE ? await decodeText(await readFile(path)) : undefined;
    if (!decoded) {
      const what = `is not a text file of at most ${formatBytes(LARGEST_FILE)}`;
      if (depth === 0) throw overLimit(path, what);
      this.notices.push(`${source} was left out of the instructions: it ${what}.`);
      return [];
    }
    if (depth > DEEPEST_INCLUDE)
      throw overLimit(from, `is more than ${DEEPEST_INCLUDE} includes deep`);
    this.size += size;
    if (this.size > LARGEST_TOTAL)
      throw overLimit(path, `takes the instructions over ${formatBytes(LARGEST_TOTAL)}`);

    // Block comments are for the file's maintainers.
    const text = withLf(decoded.text)
      .replace(/^<!--(?:(?!^<!--|-->)[\s\S])*-->[ \t]*$\n?/gm, '')
      .trim();
    if (!this.admits({ from, path, target, text })) {
      this.notices.push(
        `${source} was left out of the instructions: reading ${target} is not allowed.`,
      );
      return [];
    }
    if (!this.claim(text)) return [];
    const found = [{ source, text }];
    for (const include of findIncludes(text)) {
      const included = resolveInclude(target, include.path);
      if (include.isExplicit && sizeOfFile(included) === undefined) {
        this.notices.push(`${source} includes ${include.path}, which doesn't exist.`);
      }
      found.push(...(await this.readOne(included, path, depth + 1)));
    }
    return found;
  }
}
