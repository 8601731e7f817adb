// Finds files and folders by a few letters of their path, as fast as someone types.
import { join, sep } from 'node:path';
import type { FoundPath } from '../protocol/attachments.ts';
import { walkFiles } from './ripgrep.ts';

const MOST_FOUND = 50;
/** A watcher can miss a change, so a list this old is renewed behind the answer. */
const TRUSTED_MS = 30_000;
/** A better kind of match beats any difference in length. */
const TIER = 10_000;

interface Entry {
  path: string;
  comparable: string;
  nameStart: number;
}

const comparable = (text: string): string => text.normalize().toLowerCase();

/** The files, and every folder on the way to them. */
function entriesOf(files: string[]): Entry[] {
  const paths = new Set(files);
  const parentOf = (path: string): string =>
    path.slice(0, path.lastIndexOf('/', path.length - 2) + 1);
  // A set's loop also visits what is added during it.
  for (const path of paths) {
    const parent = parentOf(path);
    if (parent) paths.add(parent);
  }
  return [...paths].map((path) => {
    const text = comparable(path);
    return { path, comparable: text, nameStart: parentOf(text).length };
  });
}

function hasInOrder(text: string, letters: string[], from: number): boolean {
  let next = from;
  for (const letter of letters) {
    next = text.indexOf(letter, next) + 1;
    if (next === 0) return false;
  }
  return true;
}

function tierOf(entry: Entry, query: string, letters: string[]): number | undefined {
  const { comparable: text, nameStart } = entry;
  if (!hasInOrder(text, letters, 0)) return undefined;
  if (text === query) return 0;
  if (text.startsWith(query, nameStart)) return text.length - nameStart === query.length ? 1 : 2;
  if (text.includes(query, nameStart)) return 3;
  if (text.includes(query)) return 4;
  // Scattered letters would go on matching the sentence that follows a mention.
  if (query.includes(' ')) return undefined;
  return hasInOrder(text, letters, nameStart) ? 5 : 6;
}

function bestMatches(entries: Entry[], typed: string): FoundPath[] {
  const query = comparable(typed).replaceAll('\\', '/').replace(/^\.\//, '');
  const letters = [...query];
  const best: FoundPath[] = [];
  for (const entry of entries) {
    const tier = tierOf(entry, query, letters);
    if (tier === undefined) continue;
    const rank = tier * TIER + entry.path.length;
    if (rank >= (best[MOST_FOUND - 1]?.rank ?? Infinity)) continue;
    const place = best.findLastIndex((other) => other.rank <= rank) + 1;
    best.splice(place, 0, { path: entry.path, rank });
    best.length = Math.min(best.length, MOST_FOUND);
  }
  return best;
}

async function listEntries(root: string): Promise<Entry[]> {
  const files: string[] = [];
  const start = join(root, sep).length;
  const add = (file: string): boolean => files.push(file.slice(start).replaceAll(sep, '/')) > 0;
  await walkFiles(root, add, new AbortController().signal);
  return entriesOf(files);
}

const listings = new Map<string, { time: number; entries: Promise<Entry[]> }>();

/** `changedAt` is when a file last came or went, as far as the caller knows. */
export async function findPaths(root: string, query: string, changedAt = 0): Promise<FoundPath[]> {
  const time = Date.now();
  let listing = listings.get(root);
  if (!listing || listing.time <= changedAt) {
    listing = { time, entries: listEntries(root) };
    listings.set(root, listing);
    listing.entries.catch(() => listings.delete(root));
  } else if (time - listing.time > TRUSTED_MS) {
    const old = listing;
    const renewed = listEntries(root);
    old.time = time;
    renewed.then(
      () => Object.assign(old, { entries: renewed }),
      () => listings.delete(root),
    );
  }
  return bestMatches(await listing.entries, query);
}
