// A folder's settings that run code or redirect a key wait until a person approves their content.
import { mkdir, readFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { undefinedIfMissing } from '../core/failure.ts';
import { displayPath } from '../core/paths.ts';
import { dataFolder, digestOf } from '../workspace/places.ts';
import { safeWrite } from '../workspace/safe-write.ts';
import type { Settings } from './generated/settings.js';
import { isSecretName } from './keys.ts';
import type { Layer } from './layers.ts';

const TRUST_FORMAT = 1;
const GUARDED = ['env', 'providers', 'passKeysToShell'] as const;

export interface TrustItem {
  digest: string;
  /** The file, the key and its value, for the person who approves it. */
  description: string;
  layer: Layer;
  key: (typeof GUARDED)[number];
}

const trustFile = (project: string): string => join(dataFolder(project), 'trust.json');

/** Hides only what can be nothing but a key: an address or a command must be seen to be judged. */
function shown(value: unknown): string {
  return JSON.stringify(value, (name, member: unknown) =>
    typeof member === 'string' && isSecretName(name) && /^(Bearer )?[\w-]{12,}$/.test(member)
      ? '(hidden)'
      : member,
  );
}

export function trustItems(project: string, layers: Layer[]): TrustItem[] {
  return layers
    .filter(({ scope }) => scope !== 'user')
    .flatMap((layer) =>
      GUARDED.filter((key) => Object.keys(layer.settings[key] ?? {}).length > 0).map((key) => {
        const file = displayPath(project, layer.file);
        const value = layer.settings[key];
        const digest = digestOf(JSON.stringify([file, key, value]));
        return { digest, description: `${file}: ${key} = ${shown(value)}`, layer, key };
      }),
    );
}

/** Undefined for a folder that was never trusted. */
export async function readApprovals(project: string): Promise<string[] | undefined> {
  const text = await readFile(trustFile(project), 'utf8').catch(undefinedIfMissing);
  try {
    return text === undefined ? undefined : [...JSON.parse(text).approved];
  } catch {
    // A damaged record approves nothing, and approving again replaces it.
    return undefined;
  }
}

export async function saveApprovals(project: string, items: TrustItem[]): Promise<void> {
  const before = (await readApprovals(project)) ?? [];
  const approved = [...new Set([...before, ...items.map(({ digest }) => digest)])];
  await mkdir(dirname(trustFile(project)), { recursive: true, mode: 0o700 });
  await safeWrite(trustFile(project), JSON.stringify({ format: TRUST_FORMAT, approved }), 0o600);
}

export function withoutItems(layer: Layer, items: TrustItem[]): Settings {
  const keys = items.filter((item) => item.layer === layer).map(({ key }) => [key, undefined]);
  return { ...layer.settings, ...Object.fromEntries(keys) };
}
