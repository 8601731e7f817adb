// Gives a model what every role gets: prices, fallbacks and retries.
import { Failure, messageOf } from '../../core/failure.ts';
import type { Model } from '../../core/model.ts';
import { hasPrice, withCost } from '../../models/cost.ts';
import { withFallback } from '../../models/fallback.ts';
import type { Tuning } from '../../models/request.ts';
import { withRetry } from '../../models/retry.ts';
import { entryFor, type Route, routeTo } from '../../models/route.ts';
import { connectModel } from '../../models/sdk-model.ts';
import { isOnDevice } from '../../protocol/device.ts';
import type { Setup } from '../setup.ts';

export interface Connection {
  tuning?: Tuning;
  /** Fewer than the setting's, for work that a turn can do without. */
  mostRetries?: number;
  /** Such a fallback goes to the end of the chain. */
  isLastResort?(slug: string): boolean;
  notify(text: string): void;
  signal?: AbortSignal;
}

export interface Chain extends Model {
  /** The model itself and its fallbacks. */
  slugs: string[];
}

/** A ceiling that the person set would otherwise never be reached. */
async function requirePrice({ layers, settings }: Setup, route: Route): Promise<void> {
  const isSet = layers.some((layer) => layer.scope !== 'default' && layer.settings.costCeiling);
  if (!isSet || settings.costCeiling === 'off' || (await hasPrice(route))) return;
  throw new Failure({
    code: 'price',
    message: `What does ${route.slug} cost? Your ceiling of $${settings.costCeiling} can’t be kept without its price.`,
    hint: 'Give its US dollars for a million input and output tokens, or 0 if it is free.',
    remedy: { kind: 'set-price', model: route.slug },
  });
}

async function spareRoutes(
  setup: Setup,
  { slug }: Route,
  notify: Connection['notify'],
): Promise<Route[]> {
  const routes = new Map<string, Route>();
  for (const name of entryFor(setup.settings.fallback_models, slug) ?? []) {
    try {
      const route = routeTo(name, setup.access);
      if (isOnDevice(slug) && !route.onDevice)
        throw new Error('Work on this device never moves off it.');
      await requirePrice(setup, route);
      if (route.slug !== slug) routes.set(route.slug, route);
    } catch (error) {
      notify(`${name} is left out of the fallbacks for ${slug}. ${messageOf(error)}`);
    }
  }
  return [...routes.values()];
}

export async function connect(
  setup: Setup,
  route: Route,
  { tuning = {}, mostRetries = Infinity, isLastResort = () => false, notify, signal }: Connection,
): Promise<Chain> {
  const { settings, network, plugins } = setup;
  const priced = async (each: Route): Promise<Model> =>
    withCost(
      await connectModel(
        each,
        network,
        tuning,
        plugins?.amenderFor(each.slug, tuning.agent),
        signal,
      ),
      each,
    );
  await requirePrice(setup, route);
  const spares = (await spareRoutes(setup, route, notify))
    .sort((a, b) => Number(isLastResort(a.slug)) - Number(isLastResort(b.slug)))
    .map((each) => ({
      slug: each.slug,
      connect: () => priced(each),
    }));
  const chain = withFallback(await priced(route), spares);
  return {
    ...withRetry(
      setup.throttle?.around(chain) ?? chain,
      Math.min(settings.maxRetries, mostRetries),
    ),
    slugs: [route, ...spares].map(({ slug }) => slug),
  };
}
