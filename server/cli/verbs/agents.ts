// `oxagen agents`: a fleet in this terminal.
import { fleetRequest } from '../../workflows/fleet/command.ts';
import { type FleetRequest, newFleetId, runFleet } from '../../workflows/fleet/fleet.ts';
import { type Arguments, usageFailure } from '../arguments.ts';
import { commandHost } from '../host.ts';
import { runOneShot } from '../one-shot.ts';
import type { Report } from '../report.ts';
import type { Verb } from '../verbs.ts';

export function runFleetHere(
  args: Arguments,
  report: Report,
  request: FleetRequest,
): Promise<number> {
  const isResumed = 'resume' in request;
  if (isResumed || !request.isPlanOnly) report.fleetId = isResumed ? request.resume : request.id;
  return runOneShot(args, report, {
    text: `/fleet ${isResumed ? `resume ${request.resume}` : request.goal}`,
    workflow: (turn) => runFleet(turn, request),
    isFleet: isResumed || !request.isPlanOnly,
    // A plan from a file is the person's own already.
    confirms: !isResumed && !request.tasks && !args.yes,
  });
}

async function requestOf(args: Arguments): Promise<FleetRequest> {
  const { root } = await commandHost(args);
  const flags = { ...args, readonly: args.mode === 'readonly' };
  if (args['dry-run'] && args.tasks) throw usageFailure('--dry-run plans a goal.');
  return {
    ...(await fleetRequest(root, args.words.join(' '), flags)),
    id: newFleetId(),
    isPlanOnly: args['dry-run'],
  };
}

export const agentsVerb: Verb = async (args, _name, report) =>
  runFleetHere(args, report, await requestOf(args));
