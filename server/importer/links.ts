// The repositories that workspace.toml links.
import { parse, stringify } from 'smol-toml';
import type { Published } from '../config/steering/published.ts';
import { idOfLocation } from '../workspace/git/repository-id.ts';
import type { SourceTree } from './sources/tree.ts';

export const isLinked = (published: Published | undefined, { url, ids }: SourceTree): boolean =>
  url === undefined || (published?.links ?? []).some((link) => idOfLocation(link) === ids[0]);

export function linksIn(text: string): string[] {
  return ((parse(text).repositories ?? []) as { url: string }[]).map(({ url }) => url);
}

/** Appends, so that comments and layout stay. */
export function withLinks(text: string, urls: string[]): string {
  const document = parse(text);
  const known = linksIn(text);
  const added = urls.filter((url) => !known.includes(url)).map((url) => ({ url }));
  if (added.length === 0) return text;
  // TOML lets nothing be added to a list that is written inline.
  if (/^\s*repositories\s*=/m.test(text))
    return stringify({
      ...document,
      repositories: [...(document.repositories as object[]), ...added],
    });
  return `${text.trimEnd()}\n\n${stringify({ repositories: added }).trim()}\n`;
}
