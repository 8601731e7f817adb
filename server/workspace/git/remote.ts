// Git commands that reach a remote, with the person's own credentials.

import { Failure, messageOf } from '../../core/failure.ts';
import type { Environment } from '../../core/paths.ts';
import { oneLine } from '../../core/text.ts';
import { ownerMark } from '../processes/reaper.ts';
import { git } from './git.ts';

/** A git hook sets these, and they would turn every command to that hook's repository. */
const NAMES_A_REPOSITORY =
  /^GIT_(DIR|WORK_TREE|INDEX_FILE|COMMON_DIR|OBJECT_DIRECTORY|PREFIX|NAMESPACE)$/;

export const withoutPassword = (text: string): string =>
  text.replace(/(?<=https?:\/\/)[^/@\s]+@/g, '');

/** A remote can hang for good, so such a git ends with us. */
export function remoteVariables(env: Environment): Environment {
  const own = Object.entries(env).filter(([name]) => !NAMES_A_REPOSITORY.test(name));
  return { ...Object.fromEntries(own), ...ownerMark(), GIT_TERMINAL_PROMPT: '0' };
}

/** `purpose` completes "Could not …". */
export async function gitRemote(
  args: string[],
  { cwd, env, purpose }: { cwd: string; env: Environment; purpose: string },
): Promise<Buffer> {
  try {
    return await git(args, { cwd, env: remoteVariables(env) });
  } catch (error) {
    const said = messageOf(error).replace(/^Command failed:.*\n?|^hint:.*\n?/gm, '');
    throw new Failure({
      code: 'remote',
      message: withoutPassword(`Could not ${purpose}: ${oneLine(said.trim())}`),
      hint: 'Check the address, and that git itself may do this with your account.',
    });
  }
}
