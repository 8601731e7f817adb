// The actions that policies name, and the tools behind each.
import type { Act } from '../act.ts';
import { namesTool } from '../tool-names.ts';

/** The first name of each is the one that a rule for the whole action has. */
export const ACTIONS = {
  builtin__shell: ['Bash', 'bash'],
  builtin__read_file: ['Read', 'read_file', 'list_dir'],
  builtin__search_files: ['Grep', 'grep', 'glob'],
  builtin__write_file: ['Edit', 'edit_file', 'write_file'],
  builtin__web_fetch: ['WebFetch', 'web_fetch'],
  builtin__web_search: ['WebSearch', 'websearch'],
  builtin__start_subagent: ['Agent', 'task'],
  builtin__use_skill: ['Skill', 'skill'],
} as const;

/** What `context.args` can hold. */
export const ARGUMENTS = ['command', 'path', 'pattern', 'query', 'subagent', 'url'];

export type BuiltInAction = keyof typeof ACTIONS;

export const isBuiltIn = (action: string): action is BuiltInAction =>
  Object.hasOwn(ACTIONS, action);

/** `tool` is a name in a rule. */
export function actionsOfTool(tool: string): string[] {
  if (tool === 'external_directory') return [...actionsOfTool('Read'), ...actionsOfTool('Edit')];
  return Object.entries(ACTIONS)
    .filter(([, [, ...ids]]) => ids.some((id) => namesTool(tool, id)))
    .map(([action]) => action);
}

/** A search reads what it comes across, so it is both. */
export function actionsOfAct(act: Act): string[] {
  switch (act.kind) {
    case 'run':
    case 'exec':
      return ['builtin__shell'];
    case 'read':
      return act.tool === 'grep' || act.tool === 'glob'
        ? ['builtin__search_files', 'builtin__read_file']
        : ['builtin__read_file'];
    case 'write':
      return ['builtin__write_file'];
    case 'fetch':
      return ['builtin__web_fetch'];
    case 'subagent':
      return ['builtin__start_subagent'];
    case 'skill':
      return ['builtin__use_skill'];
    case 'memory':
      return [];
    case 'mcp':
      return [...new Set([act.name, ...(act.spellings ?? [])])].map((name) =>
        name.replace(/^mcp__/, ''),
      );
  }
}
