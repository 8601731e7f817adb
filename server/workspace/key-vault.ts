// The keys of imported servers. A key's status is never stored: the published tree decides it.
import { changeCredentials, readCredentials, type VaultEntry } from './credentials.ts';

/** How a server's file names a key. */
export const CREDENTIAL = 'oxagen:credential/';

type Key = Pick<VaultEntry, 'name' | 'value' | 'url'>;

/** The steering clone's folder, and a path that it publishes only once the key's PR has merged. */
export type Hold = Pick<VaultEntry, 'steering' | 'marker'>;

const isUnder = (entry: VaultEntry, { steering, marker }: Hold): boolean =>
  entry.steering === steering && entry.marker === marker;

export async function holdKeys(keys: Key[], hold: Hold): Promise<void> {
  if (keys.length === 0) return;
  const { steering, marker } = hold;
  const isReplaced = (entry: VaultEntry): boolean =>
    isUnder(entry, hold) && keys.some(({ name }) => name === entry.name);
  await changeCredentials(({ vault = [] }) => ({
    vault: [
      ...vault.filter((entry) => !isReplaced(entry)),
      ...keys.map(({ name, value, url }) => ({ name, value, url, steering, marker })),
    ],
  }));
}

export async function dropKeys(hold: Hold): Promise<void> {
  if (!readCredentials()?.vault?.some((entry) => isUnder(entry, hold))) return;
  await changeCredentials(({ vault = [] }) => ({
    vault: vault.filter((entry) => !isUnder(entry, hold)),
  }));
}

/** The newest key whose PR has merged, if it was found for exactly this address. */
export function activeKey(
  { name, url }: Omit<Key, 'value'>,
  published: { folder: string; paths: ReadonlySet<string> },
): string | undefined {
  return readCredentials()?.vault?.findLast(
    (entry) =>
      entry.name === name &&
      entry.url === url &&
      entry.steering === published.folder &&
      published.paths.has(entry.marker),
  )?.value;
}
