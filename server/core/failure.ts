import type { TurnEnd } from '../protocol/log.ts';
import type { Problem } from '../protocol/problem.ts';

/** Carries a problem from where it is found to where it is shown. */
export class Failure extends Error {
  constructor(readonly problem: Problem) {
    super(problem.message);
  }
}

/** The person asked for something that can't be done. */
export const misuse = (message: string, hint: string): Failure =>
  new Failure({ code: 'usage', message, hint });

export const messageOf = (error: unknown): string =>
  error instanceof Error ? error.message : String(error);

/** The system's code for an error, such as `ENOENT`. */
export const codeOf = (error: unknown): string | undefined =>
  (error as NodeJS.ErrnoException | undefined)?.code;

/** In the words of Node, git and SQLite. */
const DISK_FAULT =
  /no space left on device|quota exceeded|disk is full|read-only file system|readonly database/i;

/** The line of an error which says that a disk is full or read-only. */
export const diskFaultOf = (error: unknown): string | undefined =>
  messageOf(error)
    .split('\n')
    .find((line) => DISK_FAULT.test(line));

export function problemOf(error: unknown): Problem {
  if (error instanceof Failure) return error.problem;
  const fault = diskFaultOf(error);
  if (fault) {
    const hint = 'Make room on the disk, or make the folder writable, and try again.';
    return { code: 'storage', message: `A file can't be written: ${fault}`, hint };
  }
  if (codeOf(error) === 'EACCES') {
    const hint = 'Check its owner and permissions, and try again.';
    return { code: 'storage', message: `A file can't be used: ${messageOf(error)}`, hint };
  }
  return {
    code: 'unexpected',
    message: `Something unexpected went wrong: ${messageOf(error)}`,
    hint: 'Try again. If it happens again, please report it.',
  };
}

/** For `.catch`: a path that doesn't exist gives undefined, and any other error stands. */
export function undefinedIfMissing(error: unknown): undefined {
  if (codeOf(error) === 'ENOENT' || codeOf(error) === 'ENOTDIR') return undefined;
  throw error;
}

/** How a turn ends that threw. After a stop, the error is only the stop's doing. */
export const endAfter = (error: unknown, signal: AbortSignal): TurnEnd =>
  signal.aborted ? { status: 'stopped' } : { status: 'failed', problem: problemOf(error) };
