// What is remembered on this machine: a file for each project, and one for all. See docs/storage.md.

import { existsSync, readFileSync } from 'node:fs';
import { mkdir } from 'node:fs/promises';
import { dirname } from 'node:path';
import { Failure, problemOf } from '../core/failure.ts';
import { withLf } from '../core/text.ts';
import type { Memory, NewMemory } from '../protocol/memory.ts';
import type { Problem } from '../protocol/problem.ts';
import { withLock } from '../workspace/lock.ts';
import { memoriesFileOf, memoryOwnerOf } from '../workspace/memory-places.ts';
import { digestOf } from '../workspace/places.ts';
import { safeWrite } from '../workspace/safe-write.ts';

const MEMORIES_FORMAT = 1;

const isMemory = ({ id, text, status }: Memory): boolean =>
  typeof id === 'string' && typeof text === 'string' && /^(waiting|active)$/.test(status);

export const tidied = (text: string): string => withLf(text).toWellFormed().trim();

export function memoryOf(project: string | undefined, memory: NewMemory): Memory {
  const owner = project === undefined ? '' : memoryOwnerOf(project);
  const id = digestOf(`${owner}\n${memory.text}`).slice(0, 8);
  return { id, ...memory, createdAt: new Date().toISOString() };
}

/** `project` is any folder of it. With none, those that hold everywhere. */
export function readMemories(project?: string): Memory[] {
  const file = memoriesFileOf(project);
  if (!existsSync(file)) return [];
  try {
    const { format, memories } = JSON.parse(new TextDecoder().decode(readFileSync(file)));
    if (format === MEMORIES_FORMAT && memories.every(isMemory)) return memories;
  } catch {
    // Reported below, like one of another format.
  }
  const message = `${file} is damaged, or from a later version of Oxagen.`;
  throw new Failure({ code: 'storage', message, hint: 'Repair it, or move it away.' });
}

/** For what can do without a damaged file. `onDamage` hears of it. */
export function readableMemories(
  project?: string,
  onDamage?: (problem: Problem) => void,
): Memory[] {
  try {
    return readMemories(project);
  } catch (error) {
    onDamage?.(problemOf(error));
    return [];
  }
}

export async function changeMemories(
  project: string | undefined,
  change: (memories: Memory[]) => Memory[],
): Promise<void> {
  const file = memoriesFileOf(project);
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
  // One time for all, so that they are listed in their source's order.
  const createdAt = new Date().toISOString();
  await changeMemories(project, (memories) => {
    const known = new Set(memories.map(({ id }) => id));
    for (const memory of added.map((each) => memoryOf(project, each))) {
      if (!known.has(memory.id)) fresh.push({ ...memory, createdAt });
      known.add(memory.id);
    }
    return [...memories, ...fresh];
  });
  return fresh;
}
