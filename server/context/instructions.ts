import { readFile, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { Failure, undefinedIfMissing } from '../core/failure.ts';
import { displayPath } from '../core/paths.ts';
import type { Policy } from '../core/policy.ts';
import { formatBytes } from '../core/text.ts';
import { decodeText } from '../workspace/encoding.ts';
import { realPath } from '../workspace/real-path.ts';

const NAMES = ['AGENTS.md', 'CLAUDE.md', '.claude/CLAUDE.md', 'OCULUS.md', '.oculus/OCULUS.md'];
const LARGEST_FILE = 256 * 1024;

export interface Instructions {
  file: string;
  text: string;
}

async function readInstructions(path: string): Promise<string> {
  const info = await stat(path).catch(undefinedIfMissing);
  if (!info?.isFile()) return '';
  const decoded = info.size <= LARGEST_FILE ? await decodeText(await readFile(path)) : undefined;
  if (decoded) return decoded.text.replaceAll('\r\n', '\n').trim();
  throw new Failure({
    code: 'settings',
    message: `${path} is not a text file of at most ${formatBytes(LARGEST_FILE)}.`,
    hint: 'It goes into every request, so keep it short and move the detail to other files.',
    remedy: { kind: 'open-file', path, line: 1 },
  });
}

/** The instruction files of `folders`, outermost first. The same text is given only once. */
export async function loadInstructions(
  folders: string[],
  policy: Policy,
): Promise<{ instructions: Instructions[]; notices: string[] }> {
  const paths = folders.flatMap((folder) => NAMES.map((name) => join(folder, name)));
  const notices: string[] = [];
  const found = await Promise.all(
    paths.map(async (path) => {
      const file = displayPath(folders[0] ?? '', path);
      const text = await readInstructions(path);
      const target = text ? await realPath(path) : path;
      // A cloned repository could otherwise link AGENTS.md to a private file and have it sent.
      if (target === path || policy.decide([{ kind: 'read', path: target }]).verdict === 'allow') {
        return { file, text };
      }
      notices.push(`${file} was left out: it links to ${target}, which needs approval to read.`);
      return { file, text: '' };
    }),
  );
  const isFirst = ({ text }: Instructions, index: number): boolean =>
    text !== '' && found.findIndex((other) => other.text === text) === index;
  return { instructions: found.filter(isFirst), notices };
}
