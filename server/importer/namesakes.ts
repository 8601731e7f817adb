// Two MCP servers of one name would be one folder of the steering repository.
import { isDeepStrictEqual } from 'node:util';
import { parse, stringify } from 'smol-toml';
import { steeringFormatOf } from '../config/steering/layout.ts';
import type { Published } from '../config/steering/published.ts';
import type { Output } from './conversion.ts';
import type { FileReading } from './files/read.ts';

const isServer = ({ path }: Output): boolean => steeringFormatOf(path) === 'server';

/** One that is published for other repositories may be shared, but not changed from here. */
function isAnothers(output: Output, published: Published | undefined): boolean {
  const text = published?.texts.get(output.path);
  if (text === undefined) return false;
  const { repositories: theirs, ...old } = parse(text);
  const { repositories: ours, ...fresh } = parse(String(output.content));
  return !isDeepStrictEqual(theirs, ours) && !isDeepStrictEqual(old.source, fresh.source);
}

/** `taken` has the file of this scan that gives each server. */
export function markNamesakes(
  { drafts, settings, file }: FileReading,
  published: Published | undefined,
  taken: Map<string, string>,
): void {
  for (const { item } of drafts.filter(({ item }) => item.type === 'server' && !item.isLocked)) {
    const output = settings?.write([item]).outputs.find(isServer);
    if (!output) continue;
    const owner = isAnothers(output, published) ? 'Another repository' : taken.get(output.path);
    if (owner) {
      const reason = `${owner} has a server of this name.`;
      Object.assign(item, { selected: false, isLocked: true, reason });
    } else if (item.selected) taken.set(output.path, file.path);
  }
}

/** A server that is published already goes on serving the repositories that it did. */
export function keepingReach(output: Output, published: Published | undefined): Output {
  const text = isServer(output) ? published?.texts.get(output.path) : undefined;
  if (text === undefined) return output;
  const server = parse(String(output.content));
  const [theirs, ours] = [parse(text), server].map(({ repositories }) => repositories as string[]);
  const repositories = theirs && ours && [...new Set([...theirs, ...ours])];
  return { ...output, content: `${stringify({ ...server, repositories }).trim()}\n` };
}
