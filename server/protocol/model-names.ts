import type { ProviderId } from './providers.ts';

export type Vendor = Exclude<ProviderId, 'gateway'>;

/** The models that the picker offers. Each vendor's first is its default. Any other slug works. */
export const SUGGESTED: Record<Vendor, [string, ...string[]]> = {
  anthropic: ['claude-sonnet-5.5', 'claude-opus-5.5', 'claude-haiku-5.5', 'claude-fable-5.1'],
  openai: ['gpt-6.1-sol', 'gpt-6-astra', 'gpt-6-luna'],
  google: ['gemini-4-argon', 'gemini-3.1-pro-preview', 'gemini-3.8-flash'],
};

/** Each vendor's model for light work, and for the hardest. */
const TIERS: Record<Vendor, { simple: string; complex: string }> = {
  anthropic: { simple: 'claude-haiku-5.5', complex: 'claude-opus-5.5' },
  openai: { simple: 'gpt-6-luna', complex: 'gpt-6-astra' },
  google: { simple: 'gemini-3.8-flash', complex: 'gemini-4-argon' },
};

const ALIASES = new Map([
  ['sonnet', 'claude-sonnet-5.5'],
  ['opus', 'claude-opus-5.5'],
  ['haiku', 'claude-haiku-5.5'],
  ['fable', 'claude-fable-5.1'],
  ['codex', 'gpt-5.3-codex'],
  ['gemini', 'gemini-4-argon'],
  ['openai-most-capable-coding-model', 'gpt-5.5-pro'],
]);

const FAMILIES: [RegExp, Vendor][] = [
  [/^claude-/, 'anthropic'],
  [/^(gpt-|o\d|chatgpt-|codex-)/, 'openai'],
  [/^(gemini|gemma)-/, 'google'],
];

/** Where a vendor's own id differs from the gateway's by more than punctuation. */
const VENDOR_IDS = new Map([
  ['claude-sonnet-4', 'claude-sonnet-4-0'],
  ['claude-opus-4', 'claude-opus-4-0'],
  ['gemini-3-flash', 'gemini-3-flash-preview'],
  ['gpt-5.1-thinking', 'gpt-5.1'],
]);

export const isVendor = (name: string): name is Vendor => Object.hasOwn(SUGGESTED, name);

/** Oculus knows two vendors by their products. */
export function vendorNamed(name: string): string {
  const lower = name.toLowerCase();
  if (lower === 'codex') return 'openai';
  return lower === 'gemini' ? 'google' : lower;
}

export const defaultSlug = (vendor: Vendor): string => `${vendor}/${SUGGESTED[vendor][0]}`;

/** A slug, a bare id or an alias as `vendor/model`. Undefined when the vendor can't be told. */
export function slugOf(name: string): string | undefined {
  if (name.includes('/')) return /^[^/\s]+\/\S+$/.test(name) ? name : undefined;
  const lower = name.toLowerCase();
  const id = ALIASES.get(lower) ?? lower.replace(/^(?=(sonnet|opus|haiku|fable)-\d)/, 'claude-');
  const vendor = FAMILIES.find(([family]) => family.test(id))?.[1];
  return vendor && `${vendor}/${id}`;
}

export function splitSlug(slug: string): { vendor: string; name: string } {
  const slash = slug.indexOf('/');
  return { vendor: slug.slice(0, slash), name: slug.slice(slash + 1) };
}

/** Anthropic writes claude-opus-4-6 where the gateway writes claude-opus-4.6. */
export function vendorId(slug: string): string {
  const { vendor, name } = splitSlug(slug);
  const isClaude = vendor === 'anthropic' && name.startsWith('claude-');
  return VENDOR_IDS.get(name) ?? (isClaude ? name.replaceAll('.', '-') : name);
}

/** The same vendor's model of that tier. Undefined for a vendor whose models aren't known. */
export function siblingOf(slug: string, tier: 'simple' | 'complex'): string | undefined {
  const { vendor } = splitSlug(slug);
  return isVendor(vendor) ? `${vendor}/${TIERS[vendor][tier]}` : undefined;
}

export function gatewayId(slug: string): string {
  if (!slug.startsWith('anthropic/')) return slug;
  return slug
    .replace(/-(\d{8}|latest)$/, '')
    .replace(/-(\d)-(\d)(?=$|-)/, '-$1.$2')
    .replace(/\.0$/, '');
}
