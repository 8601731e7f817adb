// A skill's body reaches the model only when it asks, an agent names it, or a word triggers it.
import { basename, dirname } from 'node:path';
import { type Definition, globList } from '../../config/definitions/definition.ts';
import { inEffect } from '../../config/definitions/load.ts';
import type { Instructions } from '../../context/instructions.ts';
import { triggersIn } from '../../context/skill-triggers.ts';
import { displayPath } from '../../core/paths.ts';
import type { Policy } from '../../core/policy.ts';
import { firstFew } from '../../core/text.ts';
import type { CallContext } from '../../core/tool.ts';
import type { EntryBody } from '../../protocol/log.ts';
import { realPath } from '../../workspace/real-path.ts';
import { listFiles } from '../../workspace/ripgrep.ts';
import type { Setup } from '../setup.ts';

const MOST_SIDE_FILES = 50;

/** Undefined for a skill that is a single file among others. */
function folderOf({ file }: Definition): string | undefined {
  return file && basename(file.path).toLowerCase() === 'skill.md' ? dirname(file.path) : undefined;
}

function bodyOf(skill: Definition): string {
  const folder = folderOf(skill);
  if (!folder) return skill.body;
  const body = skill.body.replaceAll(/\$\{CLAUDE_SKILL_DIR\}/g, () => folder);
  return `${body}\n\nThis skill's files are in ${folder}.`;
}

export async function loadSkill(skill: Definition, context: CallContext): Promise<string> {
  const folder = folderOf(skill);
  const files = folder ? await listFiles(folder, [], context.signal) : [];
  const others = files.filter((path) => path !== skill.file?.path && context.mayList(path)).sort();
  const names = firstFew(
    others.map((path) => displayPath(folder ?? '', path)),
    MOST_SIDE_FILES,
  );
  return names.length > 0
    ? `${bodyOf(skill)} Read those that you need: ${names.join(', ')}`
    : bodyOf(skill);
}

/** The skills that work and that no rule forbids. */
export async function usableSkills(setup: Setup, policy: Policy): Promise<Definition[]> {
  const usable: Definition[] = [];
  for (const skill of inEffect(await setup.definitions('skill'))) {
    const { name, file, failure } = skill;
    const rulings = [
      await policy.decide('skill', [{ kind: 'skill', name }]),
      file && policy.decideRead('read_file', { path: file.path }),
    ];
    const isForbidden = rulings.some((each) => each?.verdict === 'deny' && each.rule);
    if (!failure && !isForbidden) usable.push(skill);
  }
  return usable;
}

/** A repository's skills get no such pass, since one could name any folder as its own. */
export function ownSkillFolders(skills: Definition[]): Promise<string[]> {
  const folders = skills.flatMap((skill) => (skill.scope === 'user' && folderOf(skill)) || []);
  return Promise.all(folders.map(realPath));
}

/** The skills that an agent starts with. */
export function skillsOfAgent(
  agent: Definition | undefined,
  skills: Definition[],
  notices: string[],
): Instructions[] {
  return globList(agent?.fields.skills).flatMap((name) => {
    const skill = skills.find((each) => each.name === name);
    if (skill) return { source: `the skill "${name}"`, text: bodyOf(skill) };
    notices.push(`The agent "${agent?.name}" runs without the skill "${name}", which isn't here.`);
    return [];
  });
}

export function triggeredContext(
  { settings }: Setup,
  skills: Definition[],
  message: string,
): (EntryBody & { type: 'context' })[] {
  return triggersIn(message, settings.skillTriggers).flatMap(({ skill: name, context }) => {
    const skill = skills.find(
      (each) => each.name === name && !each.fields['disable-model-invocation'],
    );
    const text = [context, skill && bodyOf(skill)].filter(Boolean).join('\n\n');
    const source = name ? `the skill "${name}"` : 'a skill trigger';
    return text ? { type: 'context' as const, source, text: `For this task: ${text}` } : [];
  });
}
