// What was read from a commit is kept, so that a turn starts no git process. It is kept where the
// agent can't write, since it holds the policies.
import { mkdirSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { deserialize, serialize } from 'node:v8';
import { replaceSync } from '../../workspace/drafts.ts';
import { digestOf, userFolder } from '../../workspace/places.ts';

/** Raise it when the same commit would be read differently. */
const VERSION = 1;

interface Key {
  folder: string;
  commit: string;
  part: string;
}

const inMemory = new Map<string, { file: string; value: Promise<unknown> }>();

function load<Value>(file: string): Value | undefined {
  try {
    return deserialize(readFileSync(file));
  } catch {
    // It is absent, cut short, or from a newer Node than the editor's.
    return undefined;
  }
}

/** Only the current commit's files stay. */
function store(folder: string, stem: string, file: string, value: unknown): void {
  try {
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    for (const name of readdirSync(folder))
      if (!name.startsWith(stem)) rmSync(join(folder, name), { force: true });
    replaceSync(file, serialize(value));
  } catch {
    // Without the copy, the next turn only takes longer.
  }
}

export function cached<Value>(key: Key, make: () => Promise<Value>): Promise<Value> {
  const folder = join(userFolder(), 'steering-cache', digestOf(key.folder).slice(0, 16));
  const stem = `${VERSION}-${key.commit}`;
  const part = digestOf(key.part).slice(0, 16);
  const file = join(folder, `${stem}-${part}`);
  const slot = join(folder, part);
  const known = inMemory.get(slot);
  if (known?.file === file) return known.value as Promise<Value>;
  async function read(): Promise<Value> {
    const stored = load<Value>(file);
    if (stored) return stored;
    const made = await make();
    store(folder, stem, file, made);
    return made;
  }
  const value = read();
  inMemory.set(slot, { file, value });
  value.catch(() => inMemory.delete(slot));
  return value;
}
