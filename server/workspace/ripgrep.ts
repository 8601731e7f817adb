import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { codeOf } from '../core/failure.ts';
import { ToolError } from '../core/tool.ts';
import type { SearchHit, Visitor } from '../core/workspace.ts';

const COMMON = ['--no-config', '--no-messages'];
const PROJECT_FILES = ['--hidden', '--no-require-git', '--glob=!.git'];
const LONGEST_LINE = 300;
/** More than any caller shows. ripgrep holds back a file's matches until it has found them all. */
const MOST_MATCHES_IN_FILE = 1000;

let program: string | undefined;

/** The .vsix carries ripgrep beside the bundles; npm installs this platform's package. */
function findRipgrep(): string {
  const name = process.platform === 'win32' ? 'rg.exe' : 'rg';
  const here = dirname(import.meta.filename);
  const installed = (
    createRequire(import.meta.filename).resolve.paths('@vscode/ripgrep') ?? []
  ).map((modules) =>
    join(modules, `@vscode/ripgrep-${process.platform}-${process.arch}`, 'bin', name),
  );
  return [join(here, '..', 'bin', name), ...installed].find(existsSync) ?? name;
}

async function ripgrep(
  args: string[],
  separator: string,
  visit: Visitor<string>,
  signal: AbortSignal,
  cwd?: string,
): Promise<void> {
  program ??= findRipgrep();
  const child = spawn(program, [...COMMON, ...args], {
    stdio: ['ignore', 'pipe', 'pipe'],
    env: { HOME: process.env.HOME, USERPROFILE: process.env.USERPROFILE, PATH: process.env.PATH },
    windowsHide: true,
    cwd,
    signal,
  });
  let rest = '';
  let complaint = '';
  child.stderr.setEncoding('utf8').on('data', (text: string) => {
    complaint = (complaint + text).slice(0, 2000);
  });
  child.stdout.setEncoding('utf8').on('data', (text: string) => {
    const records = (rest + text).split(separator);
    rest = records.pop() ?? '';
    if (!child.killed && !records.every(visit)) child.kill();
  });
  const [code] = await once(child, 'close').catch((error) => {
    if (codeOf(error) !== 'ENOENT') throw error;
    throw new ToolError('ripgrep is missing. Tell the user to reinstall Oxagen; use bash for now.');
  });
  // Files that can't be read give status 2 as well, but no message.
  if (code === 2 && complaint) throw new ToolError(complaint.trim());
}

export function walkFiles(
  folder: string,
  visit: Visitor<string>,
  signal: AbortSignal,
): Promise<void> {
  return ripgrep([...PROJECT_FILES, '--files', '--null', '--', folder], '\0', visit, signal);
}

/** The files under a folder that ripgrep's own `filters` leave. */
export async function listFiles(
  folder: string,
  filters: string[],
  signal: AbortSignal,
): Promise<string[]> {
  const files: string[] = [];
  const args = [...filters, '--glob=!.git/', '--files', '--null'];
  await ripgrep(args, '\0', (file) => files.push(join(folder, file)) > 0, signal, folder);
  return files;
}

export function searchFiles(
  pattern: string,
  path: string,
  visit: Visitor<SearchHit>,
  signal: AbortSignal,
): Promise<void> {
  const shape = ['--null', '--with-filename', '--line-number', '--no-heading', '--crlf'];
  const width = [`--max-columns=${LONGEST_LINE}`, '--max-columns-preview'];
  const visitLine = (record: string): boolean => {
    const [, file, line, text = ''] = /^([^\0]*)\0(\d+):(.*?)\r?$/s.exec(record) ?? [];
    // A binary file that was named outright gets one line of another shape.
    if (file === undefined) return visit({ path, line: 1, text: '(binary file matches)' });
    return visit({ path: file, line: Number(line), text });
  };
  const args = [
    ...PROJECT_FILES,
    ...shape,
    ...width,
    `--max-count=${MOST_MATCHES_IN_FILE}`,
    '--engine=auto',
    '--regexp',
    pattern,
    '--',
    path,
  ];
  return ripgrep(args, '\n', visitLine, signal);
}
