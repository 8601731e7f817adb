// What each import took, kept in the steering repository under imports/. See docs/storage.md.
import type { Published } from '../config/steering/published.ts';
import { Failure } from '../core/failure.ts';
import type { LeftOut, ScannedFile } from '../protocol/import.ts';
import { digestOf } from '../workspace/places.ts';
import type { Output } from './conversion.ts';
import { slugOf } from './files/naming.ts';

const MANIFEST_FORMAT = 1;
export const HOME = 'home';

export interface FileEntry {
  hash: string;
  isSkipped?: boolean;
  /** The paths of the records made from it. */
  records?: string[];
  /** What a cleanup removes: whole files, or ranges of lines from 1. */
  removal?: { files: string[] } | { lines: [number, number][] };
  /** The hash of what a cleanup leaves of it. */
  hashAfter?: string;
  /** Digests of the items that a person turned down or reworded. */
  declined?: string[];
  leftOut?: LeftOut[];
}

interface Manifest {
  format: number;
  repository: string;
  /** A later import's entry for a file replaces an earlier one's. */
  round: number;
  files: Record<string, FileEntry>;
}

export interface History {
  rounds: number;
  files: Map<string, FileEntry>;
}

export const itemDigest = (text: string): string => digestOf(text).slice(0, 12);

function parseManifest(path: string, text: string): Manifest {
  try {
    const manifest: Manifest = JSON.parse(text);
    if (manifest.format === MANIFEST_FORMAT) return manifest;
  } catch {
    // Reported below, like one of another format.
  }
  const message = `${path} in the steering repository is damaged, or from a later version of Oxagen.`;
  throw new Failure({ code: 'storage', message, hint: 'Restore it with git, or update Oxagen.' });
}

/** `ids` are the repository's, and empty for the home folder. */
export function historyOf(published: Published | undefined, ids: string[]): History {
  const manifests = [...(published?.texts ?? [])]
    .filter(([path]) => /^imports\/.+\.json$/.test(path))
    .map(([path, text]) => parseManifest(path, text))
    .filter(({ repository }) => (ids.length > 0 ? ids.includes(repository) : repository === HOME))
    .sort((a, b) => a.round - b.round);
  return {
    rounds: manifests.at(-1)?.round ?? 0,
    files: new Map(manifests.flatMap(({ files }) => Object.entries(files))),
  };
}

export function stateOf(hash: string, entry: FileEntry | undefined): ScannedFile['state'] {
  if (!entry) return 'new';
  if (entry.isSkipped) return 'skipped';
  return hash === entry.hash || hash === entry.hashAfter ? 'imported' : 'changed';
}

export const manifestFolder = (repository: string): string => `imports/${slugOf(repository, 100)}/`;

/** Each PR has its own, so that no two conflict. */
export function manifestOutput(
  repository: string,
  round: number,
  files: [string, FileEntry][],
): Output {
  const rows = files.map(
    ([path, entry]) => `\n  ${JSON.stringify(path)}: ${JSON.stringify(entry)}`,
  );
  const head = JSON.stringify({ format: MANIFEST_FORMAT, repository, round }).slice(0, -1);
  const content = `${head},"files":{${rows.join(',')}\n}}\n`;
  const name = `${round}-${digestOf(content).slice(0, 10)}`;
  return { path: `${manifestFolder(repository)}${name}.json`, content };
}
