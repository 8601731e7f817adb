// What a person does with memories. `folder` is where they are, and is absent in an empty window.

import { misuse } from '../../core/failure.ts';
import type { Secrets } from '../../core/secrets.ts';
import { formatBytes, shorten } from '../../core/text.ts';
import { changeMemories, memoryOf, readMemories, tidied } from '../../history/memories.ts';
import { MEMORY_LIMITS } from '../../protocol/memory.ts';
import { tokensOf } from '../../protocol/steering.ts';
import type { ListedMemory } from '../../protocol/steering-requests.ts';
import { memoriesFileOf } from '../../workspace/memory-places.ts';

export function requirePerson(): void {
  if (!process.env.OXAGEN_AGENT_SHELL) return;
  throw misuse(
    'Only a person changes memories, and this is an agent’s shell.',
    'Use the propose_memory tool, or ask the user to run the command.',
  );
}

/** Those that wait come first, and then the newest. */
export const memoriesIn = (projects: (string | undefined)[], read = readMemories): ListedMemory[] =>
  [...new Map(projects.map((project) => [memoriesFileOf(project), project])).values()]
    .flatMap((project) => read(project).map((memory) => ({ ...memory, project })))
    .sort(
      (a, b) =>
        Number(b.status === 'waiting') - Number(a.status === 'waiting') ||
        Date.parse(b.createdAt) - Date.parse(a.createdAt),
    );

export function findMemory(folder: string | undefined, id: string): ListedMemory {
  for (const project of [folder, undefined]) {
    const memory = readMemories(project).find((each) => each.id === id);
    if (memory) return { ...memory, project };
  }
  throw misuse(
    `There is no memory “${shorten(id, 80)}” here.`,
    '/memories and oxagen memory list show each one’s id.',
  );
}

/** With no project it holds everywhere. One with the same text that waited becomes active. */
export async function remember(
  project: string | undefined,
  typed: string,
  secrets: Secrets,
): Promise<ListedMemory> {
  requirePerson();
  const text = tidied(secrets.mask(typed));
  if (!text) throw misuse('There is nothing to remember.', 'Write it as /remember TEXT');
  if (tokensOf(text) > MEMORY_LIMITS.memory)
    throw misuse(
      `A memory holds up to ${formatBytes(MEMORY_LIMITS.memory * 4)}.`,
      'Split it, or make it a rule or a skill.',
    );
  const memory = memoryOf(project, { text, status: 'active', source: 'user' });
  await changeMemories(project, (all) => [...all.filter((each) => each.text !== text), memory]);
  return { ...memory, project };
}

export async function accept(folder: string | undefined, id: string): Promise<ListedMemory> {
  requirePerson();
  const memory = findMemory(folder, id);
  if (memory.skill)
    throw misuse(
      `${id} proposes a skill, which takes a steering PR.`,
      `Accept it on the Steering view’s Skills tab, or run oxagen memory promote ${id}.`,
    );
  await changeMemories(memory.project, (all) =>
    all.map((each) => (each.id === id ? { ...each, status: 'active' } : each)),
  );
  return { ...memory, status: 'active' };
}

export async function forget(folder: string | undefined, id: string): Promise<ListedMemory> {
  requirePerson();
  const memory = findMemory(folder, id);
  await changeMemories(memory.project, (all) => all.filter((each) => each.id !== id));
  return memory;
}
