import { createContext, Script } from 'node:vm';
import { codeOf } from '../core/failure.ts';

let runner: { script: Script; context: { work?: () => unknown } } | undefined;

/**
 * Undefined when `work` had to be interrupted. It is for input that can make a library's parser or
 * regular expression take for ever, which nothing else could stop.
 */
export function withinTime<Result>(limitMs: number, work: () => Result): Result | undefined {
  runner ??= { script: new Script('work()'), context: createContext() };
  runner.context.work = work;
  try {
    return runner.script.runInContext(runner.context, { timeout: limitMs });
  } catch (error) {
    if (codeOf(error) === 'ERR_SCRIPT_EXECUTION_TIMEOUT') return undefined;
    throw error;
  }
}
