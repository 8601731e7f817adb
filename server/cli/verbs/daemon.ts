import { daemonLines } from '../../workflows/activity/health-text.ts';
import { daemonStatus, startDaemon, stopDaemon } from '../../workspace/daemon/control.ts';
import { type Arguments, usageFailure } from '../arguments.ts';
import { printJson, printLines } from '../output.ts';
import type { Verb } from '../verbs.ts';

async function start(args: Arguments): Promise<boolean> {
  const [{ commandHost }, { loadSetup }, { GraphAccess }] = await Promise.all([
    import('../host.ts'),
    import('../../runtime/setup.ts'),
    import('../../runtime/graph/access.ts'),
  ]);
  const setup = await loadSetup(await commandHost(args));
  const isNew = await startDaemon();
  if (setup.settings.codeGraph) await (await GraphAccess.open(setup)).beginUpdate();
  return isNew;
}

export const daemonVerb: Verb = async (args) => {
  const action = args.words.join(' ');
  if (action !== 'start' && action !== 'status' && action !== 'stop')
    throw usageFailure('Use: oxagen daemon start | status | stop');
  const changed =
    action === 'start' ? await start(args) : action === 'stop' && (await stopDaemon());
  const status = await daemonStatus();
  if (args.json) printJson({ ...status, changed });
  else printLines(action === 'stop' && changed ? ['The daemon has stopped.'] : daemonLines(status));
  return 0;
};
