// Tells the files of a steering repository from a code repository's files of the same names.
import { existsSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { readConfigText } from '../../config/config-file.ts';
import {
  GOVERNANCE_FILE,
  type SteeringFormat,
  steeringFormatOf,
  WORKSPACE_FILE,
} from '../../config/steering/layout.ts';
import { displayPath } from '../../core/paths.ts';

export interface SteeringSubject {
  kind: 'steering';
  format: SteeringFormat;
  /** From the root of the steering repository. */
  path: string;
  text: string;
}

/** What shows a file to be ours, wherever it is. */
const MARKS: Record<SteeringFormat, RegExp> = {
  record: /^schema:\s*["']?steering-record\//m,
  workspace: /^\s*schema\s*=\s*["']workspace\/v/m,
  governance: /^\s*schema\s*=\s*["']governance\/v|always_on_tokens/m,
  server: /^\s*schema\s*=\s*["']mcp-server\/v/m,
  policy: /"builtin__|@decision\b/,
};

const hasMark = (path: string, mark: RegExp): boolean =>
  existsSync(path) && mark.test(readFileSync(path, 'utf8'));

const isSteeringRoot = (folder: string): boolean =>
  hasMark(join(folder, WORKSPACE_FILE), MARKS.workspace) ||
  hasMark(join(folder, GOVERNANCE_FILE), MARKS.governance);

/** Without `given`, the file on disk. */
export async function steeringSubject(
  file: string,
  given?: string,
): Promise<SteeringSubject | undefined> {
  for (let root = dirname(file); root !== dirname(root); root = dirname(root)) {
    const path = displayPath(root, file);
    const format = steeringFormatOf(path);
    if (!format) continue;
    const text = given ?? (await readConfigText(file).catch(() => ({ text: '' })))?.text;
    if (text !== undefined && (MARKS[format].test(text) || isSteeringRoot(root)))
      return { kind: 'steering', format, path, text };
  }
  return undefined;
}
