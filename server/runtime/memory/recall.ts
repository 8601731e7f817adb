// Gives a turn the active memories that bear on its prompt.
import { problemOf } from '../../core/failure.ts';
import { readMemories } from '../../history/memories.ts';
import type { Entry } from '../../protocol/log.ts';
import { MEMORY_LIMITS, type Memory } from '../../protocol/memory.ts';
import { tokensOf } from '../../protocol/steering.ts';
import type { AgentRun } from '../drive.ts';
import { relevantTo } from '../steering/relevance.ts';

const MOST_RECALLED = 5;
const LEAD_IN = 'The user keeps these notes from earlier work. Heed those that apply:';

/** An imported one may be a list item already. */
const itemOf = ({ text }: Memory): string =>
  `\n- ${text.replace(/^[-*+] /, '').replaceAll('\n', '\n  ')}`;

/** A summary takes the place of all that came before its turn. */
function idsHeldBy(entries: readonly Entry[]): Set<string> {
  const summary = entries
    .filter((entry) => entry.type === 'compaction')
    .findLast((entry) => entry.summary !== undefined);
  const start = entries.findLastIndex(
    ({ type, id }) => type === 'user' && id < (summary?.before ?? 0),
  );
  return new Set(
    entries.slice(start + 1).flatMap((entry) => (entry.type === 'context' && entry.memories) || []),
  );
}

function activeMemories({ setup, notify }: AgentRun, folder: string): Memory[] {
  const promoted = new Set(
    setup.steering?.records.flatMap(({ fields }) => fields.provenance.memories ?? []),
  );
  const stored = [undefined, folder].flatMap((project) => {
    try {
      return readMemories(project);
    } catch (error) {
      const { message, hint } = problemOf(error);
      notify(`${message} Its memories are left out. ${hint}`);
      return [];
    }
  });
  // Among equals the project's come before the user's, and the newer before the older.
  return stored.filter(({ id, status }) => status === 'active' && !promoted.has(id)).reverse();
}

export function recall(run: AgentRun, folder: string, prompt: string): void {
  const { gate, parts, notify } = run;
  const candidates = activeMemories(run, folder).map((memory) => ({
    memory,
    fields: { label: '' },
    body: memory.text,
  }));
  const fullRoom = MEMORY_LIMITS.recall - tokensOf(LEAD_IN);
  let room = fullRoom;
  const best: Memory[] = [];
  for (const { memory } of relevantTo(prompt, candidates)) {
    const { id, text } = memory;
    if (parts.system.includes(text) || best.some((other) => other.text === text)) continue;
    const tokens = tokensOf(itemOf(memory));
    if (tokens > fullRoom) notify(`The memory ${id} is too long to recall. Promote it to a rule.`);
    if (tokens > room || best.length === MOST_RECALLED) continue;
    room -= tokens;
    best.push(memory);
  }
  // Those sent before keep their places, or a repeated prompt would dredge up ever worse ones.
  const held = idsHeldBy(gate.log.entries);
  const fresh = best.filter(({ id }) => !held.has(id));
  if (fresh.length === 0) return;
  const memories = fresh.map(({ id }) => id);
  const text = LEAD_IN + fresh.map(itemOf).join('');
  gate.log.append({ type: 'context', source: `memory (${memories.join(', ')})`, text, memories });
}
