// The rules for a file that the person attaches from another root of their workspace.
import type { Policy } from '../../core/policy.ts';
import type { Decision } from '../../protocol/log.ts';
import type { Mode } from '../../protocol/modes.ts';
import { realPath } from '../../workspace/real-path.ts';
import { loadRules } from '../assemble.ts';
import { loadSetup, type Setup } from '../setup.ts';

const MILDEST_FIRST: Decision['verdict'][] = ['allow', 'ask', 'deny'];

/** The stricter of the two, except that lying in the other root is no reason to ask. */
function joined(ours: Decision, theirs: Decision): Decision {
  const isStricter = MILDEST_FIRST.indexOf(theirs.verdict) > MILDEST_FIRST.indexOf(ours.verdict);
  return isStricter || ours.cause === 'outside' ? theirs : ours;
}

export async function withRulesOf(
  folder: string,
  ours: Policy,
  { folders, env, network }: Setup,
  mode: () => Mode,
): Promise<Policy> {
  const root = await realPath(folder);
  if (root === folders.at(-1)) return ours;
  // Only what narrows is wanted from there, and that needs no trust.
  const untrusted = { folderTrusted: false, isRestricted: true };
  const setup = await loadSetup({ root, env, keys: {}, proxy: network.proxy, ...untrusted });
  const theirs = (await loadRules(setup)).policyFor(mode);
  return {
    ...ours,
    async decide(tool, actions) {
      // A rule that they propose would be saved in our root, where it means another file.
      const { proposal: _proposal, ...decision } = await theirs.decide(tool, actions);
      return joined(await ours.decide(tool, actions), decision);
    },
    decideRead: (tool, place) =>
      joined(ours.decideRead(tool, place), theirs.decideRead(tool, place)),
  };
}
