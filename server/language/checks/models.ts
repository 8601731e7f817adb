import type { Finding } from '../../config/document.ts';
import { memberAt } from '../../config/schema.ts';
import { likeliest } from '../../config/schema-check.ts';
import { isRecord } from '../../core/text.ts';
import { gatewayId, SUGGESTED, slugOf, splitSlug } from '../../protocol/model-names.ts';
import { information, suggesting, warning } from '../finding.ts';
import { MODEL_FAMILIES, modelSlugs, providersOf, textsIn } from '../names.ts';
import type { Reference } from '../references.ts';
import type { ConfigSubject } from '../subject.ts';

/** Any slug may exist, so only a near miss of a vendor or a family counts as a slip. */
function respelt(subject: ConfigSubject, name: string, slug: string): string | undefined {
  const { vendor, name: id } = splitSlug(slug);
  const providers = providersOf(subject);
  if (providers.has(vendor)) return undefined;
  const family = /^claude-([a-z]+)-\d/.exec(id)?.[1] ?? '';
  const [word, choices] = Object.hasOwn(SUGGESTED, vendor)
    ? [family, MODEL_FAMILIES]
    : [vendor, [...Object.keys(SUGGESTED), ...providers.keys()]];
  const likely = word && !choices.includes(word) ? likeliest(word, choices) : undefined;
  return likely && name.replace(word, () => likely);
}

export function checkModel(subject: ConfigSubject, reference: Reference): Finding | undefined {
  const { file } = subject;
  const { path, range } = reference;
  const isClaude = file.place.dialect === 'claude';
  const name = (isClaude ? reference.name.replace(/\[.*/, '') : reference.name).trim();
  const isSpecial =
    name === '' ||
    (name === 'inherit' && (subject.definition || path.length > 2)) ||
    (name === 'on-device' && path.at(-1) === 'coordinator') ||
    memberAt(file.value, [...path.slice(0, -1), 'provider']) !== undefined;
  if (isSpecial) return undefined;
  const slug = slugOf(name);
  const message = `"${name}" is not a model that Oxagen knows.`;
  if (slug) {
    const likely = respelt(subject, name, slug);
    return likely ? suggesting(warning('unknown-model', range, message), likely) : undefined;
  }
  const slugs = modelSlugs(subject);
  const ids = slugs.map((each) => splitSlug(each).name);
  if (ids.includes(name)) return undefined;
  const likely = likeliest(name, [...MODEL_FAMILIES, ...ids, ...slugs]);
  if (likely) return suggesting(warning('unknown-model', range, message), likely);
  return isClaude
    ? information(
        'no-effect',
        range,
        `"${name}" is left to Claude Code. It has no effect in Oxagen.`,
      )
    : warning('unknown-model', range, `${message} Name one as vendor/model.`);
}

/** The models on a way from `start` to `goal`, both included. */
function wayBetween(
  next: Map<string, string[]>,
  start: string,
  goal: string,
): string[] | undefined {
  const cameFrom = new Map<string, string | undefined>([[start, undefined]]);
  for (const model of cameFrom.keys()) {
    for (const each of next.get(model) ?? []) if (!cameFrom.has(each)) cameFrom.set(each, model);
  }
  if (!cameFrom.has(goal)) return undefined;
  const way: string[] = [];
  for (let at: string | undefined = goal; at !== undefined; at = cameFrom.get(at)) way.unshift(at);
  return way;
}

export function checkFallbacks({ file, project, references }: ConfigSubject): Finding[] {
  const own = memberAt(file.value, ['fallback_models']);
  if (!isRecord(own)) return [];
  const plain = (name: unknown): string => gatewayId(slugOf(String(name)) ?? String(name));
  const chains = { ...project.configuration.settings.fallback_models, ...own };
  // What the saved file has and the open one doesn't is gone.
  const saved = project.configuration.layers.find((layer) => layer.file?.path === file.path);
  const next = new Map(
    Object.entries(chains)
      .filter(([model]) => model in own || !saved?.settings.fallback_models?.[model])
      .map(([model, list]) => [plain(model), textsIn(list).map(plain)]),
  );
  const reported = new Set<string>();
  return references.flatMap(({ name, range, path: [block, model, index] }) => {
    if (block !== 'fallback_models' || index === undefined || reported.has(plain(model))) return [];
    const way = wayBetween(next, plain(name), plain(model));
    if (!way) return [];
    for (const each of way) reported.add(each);
    const circle = [plain(model), ...way].join(' → ');
    return warning('fallback-cycle', range, `These fallbacks go in a circle: ${circle}.`);
  });
}
