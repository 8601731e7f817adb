import { version } from '../../package.json';
import { type Arguments, HELP } from './arguments.ts';
import { unusedFlagNotes } from './flag-use.ts';
import type { Report } from './report.ts';
import { tell } from './terminal.ts';
import { VERBS } from './verbs.ts';

/** Resolves with the exit status. */
export async function dispatch(args: Arguments, report: Report): Promise<number> {
  if (args.help || args.version) {
    process.stdout.write(args.version ? `${version}\n` : HELP);
    return 0;
  }
  for (const note of unusedFlagNotes(args)) tell(note);
  if (args.ralph || args.plan) return (await import('./loops.ts')).runLoop(args, report);
  const [name = '', ...words] = args.words;
  const verb = await VERBS.get(name)?.();
  if (verb) return verb({ ...args, words }, name, report);
  return (await import('./one-shot.ts')).runOneShot(args, report);
}
