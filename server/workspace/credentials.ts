// The one store of issued tokens, which the editor and the command share. See docs/storage.md.
import { existsSync, readFileSync } from 'node:fs';
import { mkdir } from 'node:fs/promises';
import { join } from 'node:path';
import { Failure } from '../core/failure.ts';
import { telltaleOf } from '../core/secrets.ts';
import { withLock } from './lock.ts';
import { userFolder } from './places.ts';
import { safeWrite } from './safe-write.ts';

const CREDENTIALS_FORMAT = 1;

/** `tokens` and `client` have OAuth's own field names. */
export interface SignIn {
  tokens?: {
    access_token: string;
    token_type: string;
    refresh_token?: string;
    id_token?: string;
    scope?: string;
  };
  client?: { client_id: string; client_secret?: string };
  redirectUri?: string;
  /** What the server last asked for when it refused a request. */
  challenge?: { scope?: string; resourceMetadataUrl?: string };
}

/** An imported key. See key-vault.ts. */
export interface VaultEntry {
  name: string;
  value: string;
  url: string;
  steering: string;
  marker: string;
}

interface Credentials {
  format: number;
  vault?: VaultEntry[];
  mcp?: Record<string, SignIn | undefined>;
}

export const credentialsFile = (): string => join(userFolder(), 'credentials.json');

/** Undefined when the file is damaged, or of a later format. */
export function readCredentials(): Credentials | undefined {
  if (!existsSync(credentialsFile())) return { format: CREDENTIALS_FORMAT };
  try {
    const credentials: Credentials = JSON.parse(readFileSync(credentialsFile(), 'utf8'));
    return credentials.format === CREDENTIALS_FORMAT ? credentials : undefined;
  } catch {
    return undefined;
  }
}

export const readSignIn = (key: string): SignIn => readCredentials()?.mcp?.[key] ?? {};

export async function changeCredentials(
  change: (before: Credentials) => Partial<Credentials>,
): Promise<void> {
  const file = credentialsFile();
  await mkdir(userFolder(), { recursive: true, mode: 0o700 });
  await withLock(`${file}.lock`, async () => {
    const before = readCredentials();
    if (!before) {
      const message = `${file} is damaged, or from a later version of Oxagen.`;
      throw new Failure({ code: 'storage', message, hint: 'Move it away, and sign in again.' });
    }
    await safeWrite(file, JSON.stringify({ ...before, ...change(before) }), 0o600);
  });
}

/** Sets the given fields, or with none forgets the sign-in. */
export const changeSignIn = (key: string, fields?: SignIn): Promise<void> =>
  changeCredentials(({ mcp }) => ({
    mcp: { ...mcp, [key]: fields && { ...mcp?.[key], ...fields } },
  }));

/** All that must be masked. */
export function storedSecrets(): string[] {
  const { mcp = {}, vault = [] } = readCredentials() ?? {};
  return Object.values(mcp)
    .flatMap(({ tokens, client } = {}) => [
      tokens?.access_token,
      tokens?.refresh_token,
      tokens?.id_token,
      client?.client_secret,
    ])
    .concat(vault.map(({ value }) => value))
    .flatMap((secret) => (secret ? telltaleOf(secret) : []));
}
