import { once } from 'node:events';
import type { Socket } from 'node:net';
import { spawn } from 'cross-spawn';
import type { Environment } from '../../core/paths.ts';
import { DRAIN_MS, within } from '../waiting.ts';
import { endProcessTree } from './process-tree.ts';
import { releaseGroupWhenEmpty, watched } from './reaper.ts';

const MOST_CHARACTERS = 256 * 1024;

export interface ProgramRun {
  argv: string[];
  cwd: string;
  env: Environment;
  input: string;
  timeoutMs: number;
  signal?: AbortSignal;
  /** How much of each stream is kept. */
  mostCharacters?: number;
}

export interface ProgramResult {
  /** The exit status, or how it ended without one. */
  end: number | 'timed out' | 'killed' | 'could not start';
  stdout: string;
  stderr: string;
}

/** Runs a program that is given input and answers on its two streams, such as a hook. */
export async function runProgram({
  argv: [program = '', ...args],
  cwd,
  env,
  input,
  timeoutMs,
  signal,
  mostCharacters = MOST_CHARACTERS,
}: ProgramRun): Promise<ProgramResult> {
  signal?.throwIfAborted();
  // On Windows, cross-spawn finds a `.cmd` file and quotes the arguments for it.
  const child = watched(env, (options) => spawn(program, args, { cwd, ...options }));
  const { pid } = child;
  if (pid === undefined) {
    const [error] = await once(child, 'error');
    return { end: 'could not start', stdout: '', stderr: error.message };
  }
  const output = { stdout: '', stderr: '' };
  for (const name of ['stdout', 'stderr'] as const) {
    child[name].setEncoding('utf8').on('data', (text: string) => {
      if (output[name].length < mostCharacters) output[name] += text;
    });
  }
  // It is free not to read its input.
  child.stdin.on('error', () => {}).end(input);

  const stop = (): Promise<void> => endProcessTree(pid);
  signal?.addEventListener('abort', stop);
  const closed = once(child, 'close');
  const exited = once(child, 'exit').then(([code]): ProgramResult['end'] => {
    releaseGroupWhenEmpty(pid, () => signal?.removeEventListener('abort', stop));
    return code ?? 'killed';
  });
  const end = await within(timeoutMs, exited, 'timed out');
  if (end === 'timed out') await stop();
  await within<unknown>(DRAIN_MS, closed, undefined);
  for (const pipe of [child.stdout, child.stderr] as Socket[]) if (!pipe.destroyed) pipe.unref();
  signal?.throwIfAborted();
  return { end, ...output };
}
