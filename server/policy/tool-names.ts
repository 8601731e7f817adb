// The names that rules, limits and hooks have for tools, in every dialect.
import { matchesWildcard } from './wildcard.ts';

/** By tool id. The first name is the one that Claude Code's hooks know it by. */
export const TOOL_NAMES: Record<string, string[]> = {
  read_file: ['Read'],
  list_dir: ['LS', 'Read', 'List'],
  glob: ['Glob', 'Read'],
  grep: ['Grep', 'Read'],
  code_graph: ['CodeGraph', 'Read'],
  edit_file: ['Edit', 'MultiEdit', 'apply_patch', 'patch'],
  write_file: ['Write', 'Edit', 'apply_patch'],
  bash: ['Bash', 'Shell'],
  web_fetch: ['WebFetch'],
  todo: ['TodoWrite'],
  ask_user: ['AskUserQuestion', 'question'],
  task: ['Task', 'Agent'],
  skill: ['Skill'],
  propose_memory: ['ProposeMemory'],
};

/** Other agents' tools. Naming one is no mistake, though it has no effect here. */
const FOREIGN =
  /^(WebSearch|TodoRead|Notebook(Edit|Read)|BashOutput|Kill(Bash|Shell)|SlashCommand|(Enter|Exit)(PlanMode|Worktree)|PowerShell|LSP|Monitor|ToolSearch|Task\w+|Cron\w+|SendMessage|\w*McpResources?(Tool)?|plan_(enter|exit)|doom_loop|external_directory|codesearch)$/i;

/** Names as a rule is best written. */
export const RULE_NAMES = [
  'Bash',
  'Read',
  'Edit',
  'Write',
  'Glob',
  'Grep',
  'WebFetch',
  'Agent',
  'Skill',
];

const namesOf = (id: string): string[] => [
  id,
  ...((Object.hasOwn(TOOL_NAMES, id) && TOOL_NAMES[id]) || []),
];

/** `name` may have wildcards, and any letter case. `mcp__server` names all of that server's tools. */
export function namesTool(name: string, id: string): boolean {
  const pattern = name.toLowerCase();
  if (id.startsWith('mcp__') && id.toLowerCase().startsWith(`${pattern}__`) && pattern !== 'mcp')
    return true;
  return namesOf(id).some((own) => matchesWildcard(pattern, own.toLowerCase()));
}

export function toolStanding(name: string): 'ours' | 'foreign' | 'unknown' {
  if (name.startsWith('mcp__') || Object.keys(TOOL_NAMES).some((id) => namesTool(name, id)))
    return 'ours';
  return FOREIGN.test(name) ? 'foreign' : 'unknown';
}
