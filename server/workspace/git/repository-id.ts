// The name by which steering knows a repository: `host/owner/name`, in lower case.
import { existsSync, readFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { digestOf } from '../places.ts';
import { gitFoldersOf } from './folders.ts';

/** `https://host/path`, `ssh://user@host:22/path` or `user@host:path`. */
const NETWORK_URL =
  /^(?:(?!file:)[a-z+]+:\/\/(?:[^@/]*@)?([^/:]+)(?::\d*)?\/|(?:[^@/:]+@)?([^/\\:]{2,}):(?!\/\/)\/?)(.+)$/i;

export const isNetworkUrl = (location: string): boolean => NETWORK_URL.test(location);

/** The big hosts answer under second names too, such as those that carry SSH on port 443. */
const withUsualHost = (id: string): string =>
  id
    .replace(/^(?:ssh|altssh|www)\.(?=(?:github\.com|gitlab\.com|bitbucket\.org)\/)/, '')
    .replace(/^ssh\.dev\.azure\.com\/v3\/([^/]+\/[^/]+)\//, 'dev.azure.com/$1/_git/');

const slug = (name: string): string => name.toLowerCase().replace(/[^a-z0-9._-]+/g, '-');

/** A folder has no host, so it is known by its path. */
export function idOfLocation(location: string): string {
  const bare = location.replace(/(\.git)?[\\/]*$/, '');
  const [, host, shortHost, path] = NETWORK_URL.exec(bare) ?? [];
  if (path) return withUsualHost(`${host ?? shortHost}/${path}`.toLowerCase());
  const folder = bare.replace(/^file:\/\//, '');
  return `local/${digestOf(folder).slice(0, 8)}/${slug(basename(folder))}`;
}

/** Starting git would delay every turn, so this reads its plain file. */
export function originIn(gitFolder: string): string | undefined {
  const file = join(gitFolder, 'config');
  const text = existsSync(file) ? readFileSync(file, 'utf8') : '';
  const section = /^\s*\[remote "origin"\][^\n]*\n((?:(?!\s*\[)[^\n]*\n?)*)/m.exec(text)?.[1];
  return /^\s*url\s*=\s*"?(.*?)"?\s*$/im.exec(section ?? '')?.[1]?.replaceAll('\\\\', '\\');
}

/**
 * The ids of the repository that holds `folder`, the best first. The one of its path stays, so
 * that what was imported before it had a remote still applies. A worktree has its owner's.
 */
export function repositoryIdsOf(folder: string): [string, ...string[]] {
  const folders = gitFoldersOf(folder);
  if (!folders) return [idOfLocation(folder)];
  const { common, top } = folders;
  const own = idOfLocation(basename(common) === '.git' ? dirname(common) : top);
  const origin = originIn(common);
  return origin ? [idOfLocation(origin), own] : [own];
}
