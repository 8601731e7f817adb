// `--ralph` and `--plan`.
import type { Workflow } from '../runtime/conduct.ts';
import { LONGEST_MESSAGE } from '../runtime/turn.ts';
import { runConsensus } from '../workflows/consensus/consensus.ts';
import { fleetRequest } from '../workflows/fleet/command.ts';
import { prdFromPlanFile } from '../workflows/ralph/plan.ts';
import { runRalph } from '../workflows/ralph/ralph.ts';
import { type Arguments, usageFailure } from './arguments.ts';
import { commandHost } from './host.ts';
import { runOneShot } from './one-shot.ts';
import { readPipedInput } from './piped-input.ts';
import type { Report } from './report.ts';

const FLEET_FLAGS = ['concurrency', 'no-isolate'] as const;

function checkFlags(args: Arguments, isFleet: boolean): void {
  if (isFleet && args.ralph) throw usageFailure('Give agents or --ralph, not both.');
  const unfit = ['task', 'dry-run', ...(isFleet ? [] : FLEET_FLAGS)] as const;
  const stray = unfit.find((flag) => args[flag] !== undefined);
  if (stray) throw usageFailure(`--${stray} doesn’t go with --${args.plan ? 'plan' : 'ralph'}.`);
}

export async function runLoop(args: Arguments, report: Report): Promise<number> {
  const isFleet = args.words[0] === 'agents';
  checkFlags(args, isFleet);
  const words = args.words.slice(isFleet ? 1 : 0).join(' ');
  const task = `${words}\n\n${await readPipedInput(LONGEST_MESSAGE)}`.trim();
  if (args.tasks !== undefined && (task || args.plan))
    throw usageFailure('--tasks FILE is a plan already, so it takes no task and no --plan.');
  const { root } = await commandHost(args);
  const isConfirmed = args.yes;
  // The message has no slash, since the person may have a /plan or a /ralph of their own.
  const run = (name: string, workflow: Workflow): Promise<number> =>
    runOneShot(args, report, {
      text: `--${name} ${task}`.trim(),
      workflow,
      isFleet,
      confirms: isFleet && !args.yes,
    });

  if (!args.plan) {
    const prd = args.tasks === undefined ? undefined : await prdFromPlanFile(root, args.tasks);
    return run('ralph', (turn) => runRalph(turn, { task: prd?.task ?? task, prd, isConfirmed }));
  }
  if (!task) throw usageFailure('Use: oxagen --plan "task"');
  const flags = { ...args, readonly: args.mode === 'readonly' };
  const fleet = isFleet ? await fleetRequest(root, task, flags) : undefined;
  return run('plan', (turn) =>
    runConsensus(turn, {
      task,
      sequel: isFleet ? 'fleet' : args.ralph ? 'ralph' : undefined,
      fleet: fleet && !('resume' in fleet) ? fleet : undefined,
      isConfirmed,
      onResult(plan) {
        report.plan = plan;
      },
    }),
  );
}
