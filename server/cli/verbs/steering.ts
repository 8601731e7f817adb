import { openSteering, refresh, type Steering } from '../../importer/steering.ts';
import { type Arguments, usageFailure } from '../arguments.ts';
import { commandHost } from '../host.ts';
import { printJson, printLines } from '../output.ts';
import type { Verb } from '../verbs.ts';
import { importCommand, locationOf } from './import.ts';
import { cleanupLines, progressLines, proposalLine } from './import-text.ts';

type Action = (steering: Steering, words: string[]) => Promise<{ json: object; lines: string[] }>;

const ACTIONS: Record<string, Action> = {
  async merge(steering, branches) {
    const { mergeProposals } = await import('../../importer/merge.ts');
    const progress = await mergeProposals(steering, branches.length > 0 ? branches : undefined);
    const none = progress.merged.length > 0 ? [] : ['No steering PR of yours is waiting.'];
    const json = { repo: steering.location.folder, ...progress };
    return { json, lines: [...none, ...progressLines(progress)] };
  },
  async list(steering) {
    const progress = await (await import('../../importer/merge.ts')).syncSteering(steering);
    const proposals = await (await import('../../importer/proposals.ts')).listProposals(steering);
    const lines =
      proposals.length > 0 ? proposals.map(proposalLine) : ['No steering PR is waiting.'];
    const json = { repo: steering.location.folder, proposals, ...progress };
    return { json, lines: [...progressLines(progress), ...lines] };
  },
  async close(steering, [branch, ...more]) {
    if (!branch || more.length > 0) throw usageFailure('Use: oxagen steering close BRANCH');
    await refresh(steering);
    await (await import('../../importer/proposals.ts')).closeProposal(steering, branch);
    return { json: { closed: branch }, lines: [`Closed ${branch}.`] };
  },
  async cleanup(steering, [place = '.', ...more]) {
    if (more.length > 0) throw usageFailure('Use: oxagen steering cleanup [FOLDER|URL]');
    await refresh(steering);
    const cleanup = await (await import('../../importer/cleanup.ts')).cleanUp(
      steering,
      locationOf(place),
    );
    return { json: cleanup, lines: cleanupLines(cleanup) };
  },
};

export const steeringVerb: Verb = async (args: Arguments) => {
  const [name = '', ...words] = args.words;
  if (name === 'show') return (await import('./steering-show.ts')).showSteering({ ...args, words });
  const action = Object.hasOwn(ACTIONS, name) ? ACTIONS[name] : undefined;
  if (!action && name !== 'import')
    throw usageFailure('Use: oxagen steering import|list|merge|close|cleanup|show');
  const steering = await openSteering(await commandHost(args));
  if (!action) return importCommand(steering, args, words);
  const { json, lines } = await action(steering, words);
  if (args.json) printJson(json);
  else printLines(lines);
  return 0;
};
