import type { Definition } from '../../config/definitions/definition.ts';
import { schemaAt } from '../../config/schema.ts';
import { messageOf } from '../../core/failure.ts';
import type { Model } from '../../core/model.ts';
import { routeTo } from '../../models/route.ts';
import { isOnDevice } from '../../protocol/device.ts';
import type { Effort } from '../../protocol/effort.ts';
import type { Routing } from '../../protocol/engine.ts';
import type { RunContext } from '../assemble.ts';
import type { Setup } from '../setup.ts';
import { type Chain, connect } from './connect.ts';
import { routeWorker } from './routing.ts';

function effortOf({ settings, layers }: Setup, owners: Definition[]): Effort | undefined {
  const isPinned = layers.some(
    ({ scope, settings: own }) => own.effort && (scope === 'flag' || scope === 'environment'),
  );
  const known = schemaAt('settings', ['effort'])?.enum ?? [];
  const wanted = owners
    .map(({ fields }) => fields.effort ?? fields.variant)
    .find((level) => known.includes(level ?? ''));
  return isPinned ? settings.effort : ((wanted as Effort | undefined) ?? settings.effort);
}

/** For light work. Undefined when `smallModel` is not set, or can't be reached. */
export async function smallModel(
  setup: Setup,
  notify: (text: string) => void,
): Promise<Model | undefined> {
  const { settings, access } = setup;
  try {
    return settings.smallModel
      ? await connect(setup, routeTo(settings.smallModel, access), { notify })
      : undefined;
  } catch (error) {
    if (isOnDevice(settings.smallModel ?? '')) throw error;
    notify(`The usual model does the work of smallModel. ${messageOf(error)}`);
    return undefined;
  }
}

export async function buildWorker(
  setup: Setup,
  { agent, command, conversationId, parent, classification, standIn, signal }: RunContext,
): Promise<{ model: Chain; routing: Routing; effort?: Effort; notices: string[] }> {
  if (standIn) {
    const routing = { reason: 'Its replies are the recorded ones.' };
    return { model: { ...standIn, slugs: [standIn.slug] }, routing, notices: [] };
  }
  const { settings } = setup;
  const owners = [command, agent].filter((owner) => owner !== undefined);
  const notices: string[] = [];
  const notify = (notice: string): unknown => notices.push(notice);
  const inherited = parent?.model.slug;
  const { route, routing } = await routeWorker(setup, {
    owners,
    classification,
    inherited,
    notify,
  });
  const effort = effortOf(setup, owners);
  const { temperature, topP } = agent?.fields ?? {};
  const tuning = {
    effort,
    temperature,
    topP,
    verbosity: settings.textVerbosity,
    cacheKey: conversationId,
    agent: agent?.name,
  };
  return {
    model: await connect(setup, route, { tuning, notify, signal }),
    routing,
    effort,
    notices,
  };
}
