import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { GitHead } from '../../protocol/log.ts';
import { gitFoldersOf } from './folders.ts';

const commitIn = (text: string): string | undefined => /^[\da-f]{40,64}$/m.exec(text)?.[0];

/** Starting git would delay every turn, so this says only what git's plain files do. */
export function gitHeadOf(folder: string): GitHead | undefined {
  try {
    const git = gitFoldersOf(folder);
    if (!git || existsSync(join(git.common, 'reftable'))) return undefined;
    const head = readFileSync(join(git.own, 'HEAD'), 'utf8');
    const branch = /^ref: refs\/heads\/(.+)/.exec(head)?.[1];
    if (!branch) return { commit: commitIn(head) };
    const ref = join(git.common, 'refs/heads', branch);
    if (existsSync(ref)) return { branch, commit: commitIn(readFileSync(ref, 'utf8')) };
    return { branch, commit: existsSync(join(git.common, 'packed-refs')) ? undefined : null };
  } catch {
    // A repository that can't be read is no reason to stop the turn.
    return undefined;
  }
}
