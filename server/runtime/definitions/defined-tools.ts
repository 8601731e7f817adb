// The tools that exist because of what is defined here: subagents and skills.
import type { Definition } from '../../config/definitions/definition.ts';
import { inEffect } from '../../config/definitions/load.ts';
import type { Policy } from '../../core/policy.ts';
import type { Tool } from '../../core/tool.ts';
import { skillTool } from '../../tools/skill.ts';
import { type Delegate, taskTool } from '../../tools/task.ts';
import type { Setup } from '../setup.ts';
import { loadSkill } from './skills.ts';

export async function taskTools(
  setup: Setup,
  policy: Policy,
  delegate: Delegate<Definition>,
): Promise<Tool[]> {
  const agents: Definition[] = [];
  for (const agent of inEffect(await setup.definitions('agent'))) {
    if (agent.failure || agent.fields.mode === 'primary') continue;
    const { verdict } = await policy.decide('task', [{ kind: 'subagent', name: agent.name }]);
    if (verdict !== 'deny') agents.push(agent);
  }
  return agents.length > 0 ? [taskTool(agents, delegate)] : [];
}

/** With no description the model could not tell when to load it, so its first paragraph serves. */
function described(skill: Definition): Definition {
  const { body, fields } = skill;
  const description = fields.description || body.replace(/^#.*/gm, '').trim().split('\n\n', 1)[0];
  return { ...skill, fields: { ...fields, description } };
}

export function skillTools(skills: Definition[]): Tool[] {
  const offered = skills.filter(({ fields }) => !fields['disable-model-invocation']).map(described);
  return offered.length > 0 ? [skillTool(offered, loadSkill)] : [];
}
