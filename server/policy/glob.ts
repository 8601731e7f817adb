import picomatch from 'picomatch';
import { withinTime } from './time-limit.ts';

const LONGEST_GLOB = 1024;
/** The time that a glob can take is a power of how many choices it leaves. */
const MOST_SAFE_CHOICES = 4;
const TIME_LIMIT_MS = 1000;

/** Tests paths against any of the globs. Undefined is the answer when that can't be worked out. */
export function globMatcher(
  globs: string[],
  options: picomatch.PicomatchOptions,
): (path: string) => boolean | undefined {
  if (globs.some((glob) => glob.length > LONGEST_GLOB)) return () => undefined;
  const isSafe = (glob: string): boolean =>
    (glob.match(/\*+|[{(]|\\{4}/g)?.length ?? 0) <= MOST_SAFE_CHOICES;
  if (globs.every(isSafe)) return picomatch(globs, options);
  let matches = withinTime(TIME_LIMIT_MS, () => picomatch(globs, options));
  return (path) => {
    const answer = matches && withinTime(TIME_LIMIT_MS, () => matches?.(path));
    if (answer === undefined) matches = undefined;
    return answer;
  };
}
