// Finds the paths that rules match, again and again. Only folders that changed are read anew.
import { type Dirent, readdirSync, type Stats } from 'node:fs';
import { dirname, sep } from 'node:path';
import { isReal, statusOf } from './look-up.ts';

export interface Search {
  /** Real paths, each a file or a folder. They need not exist. */
  starts: string[];
  matches(path: string): boolean;
  enters(folder: string, isMatch: boolean): boolean;
}

interface Listing {
  /** Undefined when a further change might not show in the folder's time. */
  stamp: string | undefined;
  matches: string[];
  folders: string[];
}

/** Differs after any change. Undefined within a tick of the file system's clock from the last. */
export function stampOf({ ino, ctimeMs, mtimeMs, size }: Stats): string | undefined {
  const tickMs = ctimeMs % 10 === 0 ? 2000 : 20;
  return Date.now() - ctimeMs > tickMs ? `${ino} ${ctimeMs} ${mtimeMs} ${size}` : undefined;
}

function entriesOf(folder: string): Dirent[] {
  try {
    return readdirSync(folder, { withFileTypes: true });
  } catch {
    return [];
  }
}

export class PathIndex {
  private listings = new Map<string, Listing>();

  constructor(private readonly search: Search) {}

  /** Links are not followed. Synchronous, since thousands of awaited calls take far longer. */
  find(): string[] {
    const { starts, matches, enters } = this.search;
    const found = new Set<string>();
    const folders = new Set<string>();
    for (const start of starts) {
      if (!statusOf(start) || !isReal(dirname(start))) continue;
      const isMatch = matches(start);
      if (isMatch) found.add(start);
      if (enters(start, isMatch)) folders.add(start);
    }
    const listings = new Map<string, Listing>();
    for (const folder of folders) {
      const status = statusOf(folder);
      if (!status?.isDirectory()) continue;
      const stamp = stampOf(status);
      const known = this.listings.get(folder);
      const listing = stamp && known?.stamp === stamp ? known : this.list(folder, stamp);
      listings.set(folder, listing);
      for (const path of listing.matches) found.add(path);
      for (const inner of listing.folders) folders.add(inner);
    }
    this.listings = listings;
    return [...found];
  }

  private list(folder: string, stamp: string | undefined): Listing {
    const listing: Listing = { stamp, matches: [], folders: [] };
    const prefix = folder.endsWith(sep) ? folder : folder + sep;
    for (const entry of entriesOf(folder)) {
      const path = prefix + entry.name;
      const isMatch = this.search.matches(path);
      if (isMatch) listing.matches.push(path);
      if (entry.isDirectory() && this.search.enters(path, isMatch)) listing.folders.push(path);
    }
    return listing;
  }
}
