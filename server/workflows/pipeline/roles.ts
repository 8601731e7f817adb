// Which models plan and judge. Unless the settings say otherwise they are at the worker's own
// provider, so that no code goes to a service that the person didn't choose for it.
import { Failure } from '../../core/failure.ts';
import { cutMiddle } from '../../core/text.ts';
import { weightsNamed } from '../../models/device/store.ts';
import { reachableModels, routeTo } from '../../models/route.ts';
import { isOnDevice, ON_DEVICE } from '../../protocol/device.ts';
import { gatewayId, isVendor, siblingOf, splitSlug } from '../../protocol/model-names.ts';
import type { Conduct } from '../../runtime/conduct.ts';
import { connect } from '../../runtime/models/connect.ts';
import { type SideRequest, sideRequest } from '../../runtime/models/side-request.ts';
import { entriesOfRequest } from './request.ts';

const PANEL_SIZE = 3;
/** Of a window, which must also hold the instructions and the answer. */
const CHARACTERS_FOR_A_TOKEN = 2;
/** Nobody should wait long for a model that the turn can do without. */
const MOST_RETRIES = { planner: 1, judge: 2 };

export interface Seat {
  model: string;
  /** The person didn't name it, so the worker's model stands in if the provider lacks it. */
  isDefault?: boolean;
}

/** The worker's model, and any that has stood in for it on this request. */
function isWorker({ setup, parts, gate }: Conduct, name: string): boolean {
  const replied = entriesOfRequest(gate.log.entries).flatMap((entry) =>
    entry.type === 'reply' ? entry.model : [],
  );
  try {
    const id = gatewayId(routeTo(name, setup.access).slug);
    return [...new Set([parts.model.slug, ...replied])].map(gatewayId).includes(id);
  } catch {
    return false;
  }
}

/** The other models of the worker's provider, the small one first. */
function colleagues(turn: Conduct): string[] {
  const { access } = turn.setup;
  const { slug } = turn.parts.model;
  // A second model on this device would need as much memory again.
  if (isOnDevice(slug)) return [];
  const { vendor } = splitSlug(slug);
  const isCustom = Object.hasOwn(access.providers, vendor);
  const sharesProvider = (other: string): boolean =>
    isCustom || isVendor(vendor)
      ? splitSlug(other).vendor === vendor
      : !Object.hasOwn(access.providers, splitSlug(other).vendor) && !isOnDevice(other);
  const all = reachableModels(access).filter(sharesProvider);
  const small = all.filter((other) => other === siblingOf(other, 'simple'));
  return [...new Set([...small, ...all])].filter((other) => !isWorker(turn, other));
}

function coordinator({ setup: { settings, access }, parts: { model } }: Conduct): Seat[] {
  const named = settings.runtime?.coordinator;
  if (named) return [{ model: named }];
  if (isOnDevice(model.slug)) return [{ model: model.slug }];
  if (weightsNamed(access.device)) return [{ model: ON_DEVICE, isDefault: true }];
  return settings.smallModel ? [{ model: settings.smallModel, isDefault: true }] : [];
}

export function plannerSeat(turn: Conduct): Seat {
  const { triageModel } = turn.setup.settings;
  if (triageModel) return { model: triageModel };
  const { slug } = turn.parts.model;
  const isCustom = Object.hasOwn(turn.setup.access.providers, splitSlug(slug).vendor);
  const small = isCustom ? undefined : siblingOf(slug, 'simple');
  return coordinator(turn)[0] ?? { model: small ?? slug, isDefault: true };
}

/** One model of each vendor, and then more of them, so that there can be a majority. */
function panelAcrossVendors(turn: Conduct): Seat[] {
  const others = reachableModels(turn.setup.access).filter(
    (slug) => !isWorker(turn, slug) && !isOnDevice(slug),
  );
  const firsts = others.filter(
    (slug) => others.find((other) => splitSlug(other).vendor === splitSlug(slug).vendor) === slug,
  );
  return [...new Set([...firsts, ...others])].slice(0, PANEL_SIZE).map((model) => ({ model }));
}

function panelSeats(turn: Conduct): Seat[] {
  const { judgePanel = false } = turn.setup.settings;
  if (typeof judgePanel === 'boolean') return judgePanel ? panelAcrossVendors(turn) : [];
  const names = judgePanel.split(',').map((name) => name.trim());
  return [...new Set(names)].filter(Boolean).map((model) => ({ model }));
}

/** The worker's model judges its own work only where there is no other. */
export function judgeSeats(turn: Conduct): Seat[] {
  const panel = panelSeats(turn);
  if (panel.length > 0) return panel;
  const { judgeModel } = turn.setup.settings;
  if (judgeModel && isOnDevice(judgeModel)) return [{ model: judgeModel }];
  const others = [
    ...(judgeModel ? [{ model: judgeModel }] : []),
    ...coordinator(turn),
    ...colleagues(turn).map((model) => ({ model, isDefault: true })),
  ];
  const seat = others.find(({ model }) => !isWorker(turn, model));
  if (judgeModel && seat && seat.model !== judgeModel)
    turn.notify(`judgeModel did the work, so ${seat.model} judges instead.`);
  return [seat ?? { model: turn.parts.model.slug }];
}

export async function consult(
  turn: Conduct,
  seat: Seat,
  request: Omit<SideRequest, 'model'> & { role: 'planner' | 'judge' },
): Promise<{ model: string; answer: string }> {
  const { setup, parts, gate, safeguards, notify, signal } = turn;
  try {
    const route = routeTo(seat.model, setup.access);
    const model = await connect(setup, route, {
      mostRetries: MOST_RETRIES[request.role],
      isLastResort: (slug) => request.role === 'judge' && isWorker(turn, slug),
      notify,
      signal,
    });
    const text = cutMiddle(request.text, (model.window ?? Infinity) * CHARACTERS_FOR_A_TOKEN);
    const reply = await sideRequest(
      { log: gate.log, safeguards, signal },
      { ...request, text, model },
    );
    return { model: reply.model, answer: reply.text };
  } catch (error) {
    const code = error instanceof Failure ? error.problem.code : '';
    const isMissing = ['unknown-model', 'forbidden', 'no-key'].includes(code);
    if (!isMissing || !seat.isDefault || isWorker(turn, seat.model)) throw error;
    notify(`${seat.model} is not to be had, so the worker’s model is the ${request.role} too.`);
    return consult(turn, { model: parts.model.slug }, request);
  }
}
