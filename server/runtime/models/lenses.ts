// The models that the `lenses` setting names for a request, the most particular first.
import type { Settings } from '../../config/generated/settings.js';
import { type Access, canReach, reachableModels } from '../../models/route.ts';
import type { Classification, Lens, Tier } from '../../protocol/engine.ts';
import {
  defaultSlug,
  isVendor,
  siblingOf,
  slugOf,
  splitSlug,
  vendorNamed,
} from '../../protocol/model-names.ts';
import type { Setup } from '../setup.ts';
import type { Candidate } from './routing.ts';

type Lenses = NonNullable<Settings['lenses']>;

/** The provider decides where the model is asked, whoever made it. */
function modelOfLens(
  { model, provider }: NonNullable<Lenses[Lens]>,
  access: Access,
): string | undefined {
  if (!provider || /^(gateway|vercel)$/i.test(provider)) return model;
  const isCustom = Object.hasOwn(access.providers, provider);
  const vendor = isCustom ? provider : vendorNamed(provider);
  if (!model) {
    const listed = reachableModels(access).find((slug) => splitSlug(slug).vendor === vendor);
    return listed ?? (isVendor(vendor) ? defaultSlug(vendor) : `${vendor}/default`);
  }
  const slug = slugOf(model);
  return slug && splitSlug(slug).vendor === vendor ? slug : `${vendor}/${model}`;
}

function modelOfTier({ settings, access }: Setup, tier: Tier): string | undefined {
  const { complexity } = settings.lenses ?? {};
  if (!complexity?.enabled) return undefined;
  const usual = slugOf(settings.model ?? reachableModels(access)[0] ?? '');
  const sibling = usual && tier !== 'standard' ? siblingOf(usual, tier) : undefined;
  return complexity[`${tier}Model`] ?? sibling;
}

/** Shared settings name their author's `model`, which this person may have no key for. */
function lastResort({ settings, access }: Setup): Partial<Candidate>[] {
  const { focus } = settings.lenses ?? {};
  if (!focus || focus.enabled === false || canReach(settings.model, access)) return [];
  return [
    { model: settings.model, source: 'the settings' },
    { model: modelOfLens(focus, access), source: 'the focus lens' },
  ];
}

export function candidatesFor(setup: Setup, { category, lens, tier }: Classification): Candidate[] {
  const lenses = setup.settings.lenses ?? {};
  const route = category === undefined ? undefined : lenses.categoryRoutes?.[category];
  // Focus takes the work of a lens that is switched off.
  const name = lenses[lens]?.enabled === false ? 'focus' : lens;
  const used = lenses[name]?.enabled === false ? undefined : lenses[name];
  const byLens = { model: used && modelOfLens(used, setup.access), source: `the ${name} lens` };
  const byTier = { model: modelOfTier(setup, tier), source: `the ${tier} tier` };
  return [
    { model: route?.model, source: `the route for ${category}` },
    ...(route?.lens ? [byLens, byTier] : [byTier, byLens]),
    ...(name === 'focus' ? [] : lastResort(setup)),
  ].filter((candidate): candidate is Candidate => candidate.model !== undefined);
}
