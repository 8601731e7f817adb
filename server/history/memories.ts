// What is remembered on this machine: a file for each project, and one for all. See docs/storage.md.
import { existsSync, readFileSync } from 'node:fs';
import { mkdir } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { Failure } from '../core/failure.ts';
import type { Memory, NewMemory } from '../protocol/memory.ts';
import { withLock } from '../workspace/lock.ts';
import { dataFolder, digestOf, userFolder } from '../workspace/places.ts';
import { safeWrite } from '../workspace/safe-write.ts';

const MEMORIES_FORMAT = 1;

/** With no project, the file of those that hold everywhere. */
const fileOf = (project?: string): string =>
  join(project === undefined ? userFolder() : dataFolder(project), 'memories.json');

export function readMemories(project?: string): Memory[] {
  const file = fileOf(project);
  if (!existsSync(file)) return [];
  try {
    const { format, memories } = JSON.parse(readFileSync(file, 'utf8'));
    if (format === MEMORIES_FORMAT) return [...memories];
  } catch {
    // Reported below, like one of another format.
  }
  const message = `${file} is damaged, or from a later version of Oxagen.`;
  throw new Failure({ code: 'storage', message, hint: 'Repair it, or move it away.' });
}

export async function changeMemories(
  project: string | undefined,
  change: (memories: Memory[]) => Memory[],
): Promise<void> {
  const file = fileOf(project);
  await mkdir(dirname(file), { recursive: true, mode: 0o700 });
  await withLock(`${file}.lock`, async () => {
    const memories = change(readMemories(project));
    await safeWrite(file, JSON.stringify({ format: MEMORIES_FORMAT, memories }), 0o600);
  });
}

/** Resolves with those that weren't there already. */
export async function addMemories(
  project: string | undefined,
  added: NewMemory[],
): Promise<Memory[]> {
  const fresh: Memory[] = [];
  const createdAt = new Date().toISOString();
  await changeMemories(project, (memories) => {
    const known = new Set(memories.map(({ id }) => id));
    for (const memory of added) {
      const id = digestOf(`${project ?? ''}\n${memory.text}`).slice(0, 8);
      if (!known.has(id)) fresh.push({ ...memory, id, createdAt });
      known.add(id);
    }
    return [...memories, ...fresh];
  });
  return fresh;
}
