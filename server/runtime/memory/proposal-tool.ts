import * as z from 'zod/v4';
import type { Secrets } from '../../core/secrets.ts';
import { type Tool, ToolError } from '../../core/tool.ts';
import { MEMORY_LIMITS, type Memory } from '../../protocol/memory.ts';
import { SKILL_NAME, tokensOf } from '../../protocol/steering.ts';
import { defineTool } from '../../tools/define.ts';

const MOST_IN_TURN = 3;
const MOST_WAITING = 50;
const LONGEST_DESCRIPTION = 1024;

/** Checked here and not in the schema, which is sent with every request. */
function faultOf({ text, skill }: Memory): string | undefined {
  const limit = skill ? MEMORY_LIMITS.skill : MEMORY_LIMITS.memory;
  if (!text || tokensOf(text) > limit) return `The text must have 1 to ${limit * 4} bytes.`;
  if (!skill) return undefined;
  if (!SKILL_NAME.test(skill.name)) return 'Name a skill in lowercase letters, digits and hyphens.';
  if (!skill.description || skill.description.length > LONGEST_DESCRIPTION)
    return `A skill needs a description of up to ${LONGEST_DESCRIPTION} characters.`;
  return undefined;
}

function withProposal(memories: Memory[], proposal: Memory): Memory[] {
  // Ids are short, and accepting this one must never make another text active.
  if (memories.some(({ id, text }) => id === proposal.id || text === proposal.text))
    throw new ToolError('That is stored already. Go on without proposing it.');
  const waiting = memories.filter((each) => each.status === 'waiting' && each.source === 'agent');
  if (waiting.length >= MOST_WAITING)
    throw new ToolError(`${MOST_WAITING} proposals wait for the user. Propose no more.`);
  return [...memories, proposal];
}

/** Made for one turn. `folder` is in the project that the memories belong to. */
export function proposeMemoryTool(folder: string, secrets: Secrets): Tool {
  let proposed = 0;
  return defineTool({
    name: 'propose_memory',
    description:
      'Rarely: propose a lasting, non-obvious fact or preference for later conversations. For a procedure, add a skill name and description.',
    parameters: {
      text: z.string(),
      skill: z.string().optional(),
      description: z.string().optional(),
    },
    readOnly: false,
    async plan({ text, skill: name, description = '' }) {
      const { changeMemories, memoryOf, tidied } = await import('../../history/memories.ts');
      const clean = (given: string): string => tidied(secrets.mask(given));
      const skill = name ? { name: clean(name), description: clean(description) } : undefined;
      const memory = memoryOf(folder, {
        text: clean(text),
        status: 'waiting',
        source: 'agent',
        skill,
      });
      const fault = faultOf(memory);
      if (fault) throw new ToolError(fault, 'invalid');
      return {
        actions: [{ kind: 'memory', name: memory.text }],
        prepare: async () => ({
          preview: { kind: 'memory', id: memory.id, text: memory.text, skill: skill?.name },
          async run() {
            if (proposed === MOST_IN_TURN)
              throw new ToolError(`A turn proposes ${MOST_IN_TURN} at most. Propose no more.`);
            await changeMemories(folder, (memories) => withProposal(memories, memory));
            proposed++;
            const text = 'Proposed. It has no effect unless the user accepts it.';
            return { status: 'ok', text, summary: `proposed as ${memory.id}` };
          },
        }),
      };
    },
  });
}
