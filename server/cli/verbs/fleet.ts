// `oxagen fleet`: supervises this folder's fleets, whichever process runs them.
import { setTimeout as delay } from 'node:timers/promises';
import { count, oneLine } from '../../core/text.ts';
import { type FleetState, type TaskState, totalCost } from '../../protocol/fleet.ts';
import { reportOf } from '../../workflows/fleet/report.ts';
import { fleetNamed, listFleets, sendOrder } from '../../workflows/fleet/store.ts';
import { daemonStatus } from '../../workspace/daemon/control.ts';
import { type Arguments, usageFailure } from '../arguments.ts';
import { commandHost } from '../host.ts';
import { INTERRUPTED, interruptions } from '../interruptions.ts';
import { printJson, printLines, printTable } from '../output.ts';
import type { Report } from '../report.ts';
import { tell } from '../terminal.ts';
import type { Verb } from '../verbs.ts';

const USAGE =
  'Use: oxagen fleet dispatch GOAL | ls [ID] | watch [ID] | send ID TEXT | cancel ID | resume [ID] | clean [ID]';
/** A crash changes no file, so it has to be looked for. */
const LOOK_MS = 200;

type Action = (root: string, args: Arguments, report: Report) => Promise<number>;

const dollars = (cost: number | null | undefined): string =>
  cost === null ? 'unknown' : `$${(cost ?? 0).toFixed(2)}`;
const brief = (text: string): string => oneLine(text, 60);

const taskRow = ({ id, status, model = '', costUsd, branch, prompt }: TaskState): string[] => [
  id,
  status,
  model,
  dollars(costUsd),
  branch ?? brief(prompt),
];

function fleetRow(fleet: FleetState): string[] {
  const { id, status, tasks, goal } = fleet;
  const done = tasks.filter((task) => task.status === 'done').length;
  return [id, status, `${done}/${tasks.length}`, dollars(totalCost(fleet)), brief(goal)];
}

function order(
  root: string,
  { words: [id, ...words], task, json }: Arguments,
  isCancel: boolean,
): number {
  if (!id || isCancel === words.length > 0) throw usageFailure(USAGE);
  sendOrder(root, id, isCancel ? { task, cancel: true } : { task, text: words.join(' ') });
  if (json) printJson({ id, task });
  else
    printLines([isCancel ? 'It is being stopped. What it has done is kept on branches.' : 'Sent.']);
  return 0;
}

/** A fleet whose process has crashed still runs, if the daemon is about to resume it. */
async function throughRestarts(root: string, id: string): Promise<FleetState> {
  const fleet = fleetNamed(root, id);
  if (fleet.status !== 'interrupted') return fleet;
  const daemon = await daemonStatus();
  const isHeld = daemon.state === 'running' && daemon.work.some((work) => work.includes(id));
  // It may have been resumed, and have ended, while the daemon was asked.
  return isHeld ? { ...fleet, status: 'running' } : fleetNamed(root, id);
}

const ACTIONS: Record<string, Action> = {
  async dispatch(_root, args, report) {
    return (await import('./agents.ts')).agentsVerb({ ...args, detach: true }, 'agents', report);
  },
  async ls(root, { words: [id], json }) {
    const fleets = id ? [fleetNamed(root, id)] : listFleets(root);
    if (json) printJson(id ? fleets[0] : fleets);
    else if (fleets.length === 0) printLines(['No fleet has run here.']);
    else printTable(fleets.map(fleetRow));
    if (id && !json) printTable(fleets[0]?.tasks.map(taskRow) ?? []);
    return 0;
  },
  async watch(root, { words, json }) {
    const { id } = fleetNamed(root, words[0]);
    const signal = interruptions();
    const told = new Map<string, string>();
    for (; !signal.aborted; await delay(LOOK_MS)) {
      const fleet = await throughRestarts(root, id);
      for (const task of fleet.tasks.filter((each) => told.get(each.id) !== each.status)) {
        told.set(task.id, task.status);
        if (json) printJson({ type: 'task', ...task });
        else tell(`${task.id}: ${task.status}`);
      }
      if (fleet.status === 'running') continue;
      const [status, text] = [
        fleet.status === 'interrupted' ? 'failed' : fleet.status,
        reportOf(fleet),
      ];
      if (json) printJson({ type: 'result', status, text, costUsd: totalCost(fleet) });
      else printLines([text]);
      return status === 'complete' ? 0 : 1;
    }
    return INTERRUPTED;
  },
  send: async (root, args) => order(root, args, false),
  cancel: async (root, args) => order(root, args, true),
  async resume(root, args, report) {
    const { id } = fleetNamed(root, args.words[0]);
    return (await import('./agents.ts')).runFleetHere(args, report, {
      resume: id,
      isDetached: args.detach,
    });
  },
  async clean(root, { words: [id], json, force = false }) {
    const { cleanFleets } = await import('../../workflows/fleet/clean.ts');
    const cleaned = await cleanFleets(root, force, id && fleetNamed(root, id).id);
    const { removed, kept, running } = cleaned;
    if (json) printJson(cleaned);
    else {
      printLines([
        `Removed ${count(removed.length, 'fleet')}.`,
        ...kept.map(
          (branch) =>
            `Kept ${branch}: ${force ? 'it is checked out.' : 'its work is not in your files. --force deletes it.'}`,
        ),
        ...running.map((each) => `Left ${each}, which is running.`),
      ]);
    }
    return 0;
  },
};

export const fleetVerb: Verb = async (args, _name, report) => {
  const [name = '', ...words] = args.words;
  const action = Object.hasOwn(ACTIONS, name) ? ACTIONS[name] : undefined;
  if (!action) throw usageFailure(USAGE);
  return action((await commandHost(args)).root, { ...args, words }, report);
};
