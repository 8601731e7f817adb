// Chooses the worker's model, and says why. It asks no model, and picks none that has no key.
import type { Definition } from '../../config/definitions/definition.ts';
import { layersSetting } from '../../config/layers.ts';
import { messageOf } from '../../core/failure.ts';
import { type Route, routeTo } from '../../models/route.ts';
import { isOnDevice } from '../../protocol/device.ts';
import { CHOSEN, type Classification, type Routing } from '../../protocol/engine.ts';
import type { Entry } from '../../protocol/log.ts';
import type { Selection } from '../definitions/selection.ts';
import type { Setup } from '../setup.ts';

export interface ClassifiedRequest extends Classification {
  /** False when the request can be met with no file changed, such as "run the tests". */
  asksForChange: boolean;
}

export interface Candidate {
  model: string;
  /** Such as "the scan lens". */
  source: string;
}

interface Demand {
  /** The command and the agent that the run is under. */
  owners: Definition[];
  classification?: ClassifiedRequest;
  /** A subagent's parent's model. */
  inherited?: string;
  notify(text: string): void;
}

/** Undefined when nothing would act on the result. With no `text`, an earlier request goes on. */
export async function classifyRequest(
  { settings }: Setup,
  { command, mcpPrompt, typed }: Selection,
  text: string | undefined,
  earlier: readonly Entry[],
): Promise<ClassifiedRequest | undefined> {
  if (!settings.pipeline && !settings.lenses) return undefined;
  const { classify, isAssent } = await import('../../context/classify/classify.ts');
  const routes = settings.lenses?.categoryRoutes;
  // A command is its own plan, and is judged if it changes files.
  const asCommand = (words: string): ClassifiedRequest => ({
    ...classify(words, routes),
    kind: 'simple',
    asksForChange: false,
  });
  if (command || mcpPrompt) return asCommand(`${command?.fields.description ?? ''}. ${typed}`);
  if (text !== undefined && !isAssent(text)) return classify(text, routes);

  // "Go on" is no small task: it is the last one, which should keep its model.
  const last = earlier.findLast((entry) => entry.type === 'user' && !isAssent(entry.text));
  if (last?.type !== 'user') return classify(text ?? '', routes);
  if (last.isCommand) return asCommand(last.text);
  const before = classify(last.text, routes);
  return text === undefined ? before : { ...before, kind: 'simple' };
}

function pinOf({ layers }: Setup): string {
  const [layer] = layersSetting(layers, ['workerModel']);
  if (layer?.scope === 'flag') return CHOSEN;
  const source = layer?.originOf(['workerModel']).variable ?? 'the workerModel setting';
  return `It is pinned by ${source}.`;
}

/** A pinned model wins, then the command's, the agent's, a route's and the usual one. */
export async function routeWorker(
  setup: Setup,
  { owners, classification, inherited, notify }: Demand,
): Promise<{ route: Route; routing: Routing }> {
  const { settings, access } = setup;
  const { asksForChange: _, ...taken } = (!inherited && classification) || {};
  const chosen = (name: string | undefined, reason: string, isRouted?: boolean) => ({
    route: routeTo(name, access),
    routing: { ...taken, reason, isRouted },
  });
  if (settings.workerModel && !inherited) return chosen(settings.workerModel, pinOf(setup));

  const own = owners.flatMap(({ kind, name, fields: { model } }) =>
    model && model !== 'inherit' ? { model, source: `the ${kind} "${name}"` } : [],
  );
  const routed =
    settings.lenses && classification && !inherited
      ? (await import('./lenses.ts')).candidatesFor(setup, classification)
      : [];
  for (const [index, { model, source }] of [...own, ...routed].entries()) {
    try {
      return chosen(model, `It is the model of ${source}.`, index >= own.length || undefined);
    } catch (error) {
      if (isOnDevice(model)) throw error;
      // Shared files name their author's models, for which this person may have no key.
      notify(`The model of ${source} is passed over. ${messageOf(error)}`);
    }
  }
  if (inherited) return chosen(inherited, 'It is the model of the agent that started this one.');
  const reason = settings.model ? 'It is the model setting.' : 'It is the default.';
  return chosen(settings.model, reason);
}
