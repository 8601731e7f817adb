import { codeOf, problemOf } from '../core/failure.ts';
import { parseArguments } from './arguments.ts';
import { dispatch } from './dispatch.ts';
import { Report } from './report.ts';

/** Problems that the caller must fix, as opposed to a run that failed. */
const CALLER_ERRORS = new Set([
  'usage',
  'settings',
  'trust',
  'no-key',
  'unknown-model',
  'price',
  'no-weights',
  'conflict',
]);

async function main(argv: string[]): Promise<void> {
  // A reader such as `head` may leave early.
  process.stdout.on('error', (error) => {
    if (codeOf(error) !== 'EPIPE') process.exitCode = 1;
  });
  const report = new Report(argv.includes('--json'));
  try {
    process.exitCode = await dispatch(parseArguments(argv.length > 0 ? argv : ['--help']), report);
  } catch (error) {
    const problem = problemOf(error);
    report.finish({ status: 'failed', problem });
    process.exitCode = CALLER_ERRORS.has(problem.code) ? 2 : 1;
  }
}

void main(process.argv.slice(2));
