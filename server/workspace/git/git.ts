import { execFile } from 'node:child_process';
import type { Environment } from '../../core/paths.ts';
import { gitProgram } from '../processes/system-programs.ts';

const MOST_OUTPUT = 1024 * 1024 * 1024;
const TIME_LIMIT_MS = 120_000;

export interface GitRun {
  cwd: string;
  /** Added to an environment that has none of the caller's own GIT_ variables. */
  env?: Environment;
  input?: string | Buffer;
  signal?: AbortSignal;
  /** Git is ended once it has printed more `-z` records, and the answer is what came until then. */
  mostRecords?: number;
  /** Exit statuses besides 0 that are answers rather than failures. */
  accepts?: (status: number) => boolean;
}

/** A repository's own configuration could otherwise name a program for git to run. */
export const INERT = ['-c', 'core.fsmonitor=false', '-c', 'core.hooksPath=/dev/null'];

export function git(
  args: string[],
  { cwd, env, input, signal, mostRecords, accepts }: GitRun,
): Promise<Buffer> {
  const { PATH, HOME, USERPROFILE, SystemRoot, XDG_CONFIG_HOME } = process.env;
  const variables = {
    PATH,
    HOME,
    USERPROFILE,
    SystemRoot,
    XDG_CONFIG_HOME,
    GIT_OPTIONAL_LOCKS: '0',
    ...env,
  };
  const options = {
    cwd,
    env: variables,
    maxBuffer: MOST_OUTPUT,
    timeout: TIME_LIMIT_MS,
    signal,
    windowsHide: true,
  };
  let isCut = false;
  return new Promise((resolve, reject) => {
    const child = execFile(
      gitProgram(),
      [...INERT, ...args],
      { ...options, encoding: 'buffer' },
      (error, stdout) => {
        if (!error || isCut || (typeof error.code === 'number' && accepts?.(error.code)))
          resolve(stdout);
        else reject(error);
      },
    );
    child.stdin?.on('error', () => {}).end(input);
    if (mostRecords === undefined) return;
    let records = 0;
    child.stdout?.on('data', (chunk: Buffer) => {
      for (let at = chunk.indexOf(0); at !== -1; at = chunk.indexOf(0, at + 1)) records++;
      isCut = records > mostRecords;
      if (isCut) child.kill();
    });
  });
}

/** Output that `-z` separated. */
export const recordsOf = (output: Buffer): string[] => output.toString().split('\0').slice(0, -1);

/** The outermost files and folders that git ignores. A folder ends in `/`. */
export async function ignoredIn(cwd: string): Promise<string[]> {
  const args = ['ls-files', '-z', '--others', '--ignored', '--exclude-standard', '--directory'];
  return recordsOf(await git(args, { cwd }));
}
