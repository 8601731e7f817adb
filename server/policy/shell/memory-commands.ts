import { programOf } from './options.ts';

/** Whether a command is our own, told to change what is remembered. */
export function changesMemories(argv: string[]): boolean {
  const isOurs = (word: string): boolean => /^oxagen(\.cjs|@.*)?$/.test(programOf(word));
  // The second word may be the script that Node runs.
  if (!argv.slice(0, 2).some(isOurs)) return false;
  if (argv.includes('memory'))
    return argv.some((word) => /^(add|accept|promote|forget)$/.test(word));
  return /\s\/(remember|forget|memories\s+accept)\s/.test(argv.join(' '));
}
