import type { Problem } from '../protocol/problem.ts';

/** Carries a problem from where it is found to where it is shown. */
export class Failure extends Error {
  constructor(readonly problem: Problem) {
    super(problem.message);
  }
}

export const messageOf = (error: unknown): string =>
  error instanceof Error ? error.message : String(error);

/** The system's code for an error, such as `ENOENT`. */
export const codeOf = (error: unknown): string | undefined =>
  (error as NodeJS.ErrnoException | undefined)?.code;

export function problemOf(error: unknown): Problem {
  if (error instanceof Failure) return error.problem;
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
