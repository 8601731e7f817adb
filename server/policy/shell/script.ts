// What a script would do, as the acts that rules judge.

import type { Environment } from '../../core/paths.ts';
import type { FileFinder } from '../../core/policy.ts';
import type { ExecAct, FileAct } from '../act.ts';
import type { Boundaries } from '../built-in.ts';
import { fileActsOf, listedActsOf } from './file-acts.ts';
import { takeApart } from './script-reader.ts';

export interface Surroundings {
  bounds: Boundaries;
  env: Environment;
  finder: FileFinder;
  guardsPaths: boolean;
  /** A rule could object to a file that is read. */
  guardsReads: boolean;
}

export function onlyReads(text: string, bounds: Boundaries, env: Environment): boolean {
  const { commands, uses } = takeApart(text, bounds, env);
  return (
    commands.every(({ isHarmless }) => isHarmless) &&
    uses.every(({ kind, word }) => kind !== 'write' || word === '/dev/null')
  );
}

export async function readScript(
  text: string,
  { bounds, env, finder, guardsPaths, guardsReads }: Surroundings,
): Promise<(ExecAct | FileAct)[]> {
  const reader = takeApart(text, bounds, env);
  const distinct = new Map(reader.uses.map((use) => [JSON.stringify(use), use]));
  const printsFromGit = reader.uses.some((use) => use.listings && !use.isOnlyMoved);
  const files = await Promise.all(
    [...distinct.values()].map((use) => {
      if (!use.listings)
        return fileActsOf({ ...use, project: bounds.project }, finder, guardsPaths);
      return guardsReads && printsFromGit ? listedActsOf(use, finder) : [];
    }),
  );
  return [...reader.commands, ...files.flat()];
}
