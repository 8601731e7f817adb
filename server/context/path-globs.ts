import { globMatcher as boundedMatcher } from '../policy/glob.ts';

/** As rules mean their globs: a bare name matches at any depth, and a folder covers what is in it. */
export const globMatcher = (globs: string[]): ((path: string) => boolean) => {
  const matches = boundedMatcher(
    globs.flatMap((glob) =>
      glob.includes('/') ? [glob, `${glob.replace(/\/$/, '')}/**`] : `**/${glob}`,
    ),
    { dot: true },
  );
  return (path) => matches(path) ?? false;
};
