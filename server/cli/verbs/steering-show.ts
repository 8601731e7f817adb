import { failureOf } from '../../config/config-file.ts';
import { loadConfiguration } from '../../config/configuration.ts';
import { HARNESS_LIMITS, type Recipient, roomFor } from '../../config/steering/limits.ts';
import { openSteering } from '../../config/steering/open.ts';
import { Failure } from '../../core/failure.ts';
import { displayPath } from '../../core/paths.ts';
import { count } from '../../core/text.ts';
import { CUT_REASONS, type CutReason } from '../../protocol/steering.ts';
import { trustProblem } from '../../runtime/setup.ts';
import { bundleOf } from '../../runtime/steering/bundle.ts';
import { deliveryOf } from '../../runtime/steering/pack.ts';
import { type Arguments, usageFailure } from '../arguments.ts';
import { commandHost } from '../host.ts';
import { printJson } from '../output.ts';
import { inert, tell } from '../terminal.ts';

function recipientOf(name = 'oxagen'): Recipient {
  if (Object.hasOwn(HARNESS_LIMITS, name)) return name as Recipient;
  throw usageFailure(`--harness is one of: ${Object.keys(HARNESS_LIMITS).join(', ')}.`);
}

/** Only the bundle goes to stdout, since another harness's start hook passes that on as it is. */
export async function showSteering(args: Arguments): Promise<number> {
  const harness = recipientOf((args as { harness?: string }).harness);
  const host = await commandHost(args);
  const configuration = await loadConfiguration(host);
  const failure = configuration.files.map(failureOf).find(Boolean);
  if (failure) throw failure;
  const isUnapproved = configuration.trust.unapproved.some(({ description }) =>
    description.includes(': steeringRepository = '),
  );
  const notices: string[] = [];
  const untrusted = isUnapproved && !args.untrusted ? trustProblem(configuration) : undefined;
  if (untrusted) throw new Failure(untrusted);
  const steering = await openSteering(configuration, { notices, isBrief: true });
  if (steering?.problems[0]) throw new Failure(steering.problems[0]);
  notices.forEach(tell);

  const room = roomFor(harness, steering?.budget ?? null);
  const folder = displayPath(configuration.folders[0] ?? host.root, host.root);
  const bundle = bundleOf(steering?.records ?? [], folder, room);
  const delivery = deliveryOf(steering?.commit ?? '', bundle);
  if (args.json) {
    printJson({ ...delivery, commit: steering?.commit ?? null, harness, room, text: bundle.text });
    return 0;
  }
  // A limit counts the final line end too.
  if (bundle.text) process.stdout.write(inert(bundle.text) + (process.stdout.isTTY ? '\n' : ''));
  else tell('No always-on steering is published for this repository.');
  for (const [reason, lineages] of Object.entries(delivery.cut))
    tell(`Cut ${count(lineages.length, 'record')}: ${CUT_REASONS[reason as CutReason]}.`);
  return 0;
}
