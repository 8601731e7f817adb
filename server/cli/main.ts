import { version } from '../../package.json';
import { codeOf, problemOf } from '../core/failure.ts';
import { HELP, parseArguments } from './arguments.ts';
import { Report } from './report.ts';
import { VERBS } from './verbs.ts';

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

async function dispatch(argv: string[], report: Report): Promise<number> {
  const args = parseArguments(argv);
  if (args.help || args.version || argv.length === 0) {
    process.stdout.write(args.version ? `${version}\n` : HELP);
    return 0;
  }
  if (args.ralph || args.plan) return (await import('./loops.ts')).runLoop(args, report);
  const [name = '', ...words] = args.words;
  const verb = await VERBS.get(name)?.();
  if (verb) return verb({ ...args, words }, name, report);
  return (await import('./one-shot.ts')).runOneShot(args, report);
}

async function main(argv: string[]): Promise<void> {
  // A reader such as `head` may leave early.
  process.stdout.on('error', (error) => {
    if (codeOf(error) !== 'EPIPE') process.exitCode = 1;
  });
  const report = new Report(argv.includes('--json'));
  try {
    process.exitCode = await dispatch(argv, report);
  } catch (error) {
    const problem = problemOf(error);
    report.finish({ status: 'failed', problem });
    process.exitCode = CALLER_ERRORS.has(problem.code) ? 2 : 1;
  }
}

void main(process.argv.slice(2));
