// Other tools' names for their tools, as rules in Claude Code's spelling.
import type { Harness } from '../../config/steering/harness-files.ts';
import { splitRule } from '../../policy/rule.ts';
import { toolStanding } from '../../policy/tool-names.ts';
import type { Dialect } from '../../protocol/configuration.ts';

const SPELLINGS: [names: string, tools: string[]][] = [
  [
    'bash shell run_shell_command shelltool runcommands runinterminal execute execute_command command terminal powershell',
    ['Bash'],
  ],
  ['read read_file read_many_files readfile readfiletool view', ['Read']],
  ['ls list list_dir list_directory listdirectory list_files lstool', ['LS']],
  ['glob globtool filesearch', ['Glob']],
  ['grep greptool grep_search search_file_content search_files textsearch', ['Grep']],
  ['search codebase usages', ['Read']],
  ['edit multiedit edit_file editfiles edittool replace apply_diff apply_patch patch', ['Edit']],
  ['write write_file writefiletool write_to_file createfile createdirectory new', ['Write']],
  ['webfetch web_fetch webfetchtool fetch browser', ['WebFetch']],
  ['websearch web_search google_web_search', ['WebSearch']],
  ['web', ['WebFetch', 'WebSearch']],
  ['agent task runsubagent', ['Agent']],
  ['skill activate_skill', ['Skill']],
  ['todowrite todo todos write_todos', ['TodoWrite']],
  ['mcp', ['mcp__*']],
];

const TOOLS = new Map(
  SPELLINGS.flatMap(([names, tools]) => names.split(' ').map((name) => [name, tools] as const)),
);

/** Which conventions a tool's path patterns follow. */
export function dialectOf(harness: Harness): Dialect {
  if (harness === 'opencode' || harness === 'neoism') return 'neoism';
  return harness === 'oculus' ? 'oculus' : 'claude';
}

function patternOf(tool: string, pattern: string, harness: Harness): string {
  if (harness !== 'cursor' && harness !== 'gemini') return pattern;
  if (tool === 'WebFetch') return pattern.includes(':') ? pattern : `domain:${pattern}`;
  if (tool !== 'Bash') return pattern;
  // Both name the start of a command. Cursor may add its arguments after a colon.
  if (harness === 'cursor' && /^[^\s:]+:/.test(pattern)) return pattern.replace(':', ' ');
  return pattern.endsWith('*') ? pattern : `${pattern} *`;
}

/** Empty when no tool here answers to it. */
export function respelled(text: string, harness: Harness): string[] {
  const { tool = '', pattern } = splitRule(text) ?? {};
  const isOwn = harness === 'claude-code' || harness === 'oculus';
  if (tool.startsWith('mcp__') || (isOwn && toolStanding(tool) !== 'unknown')) return [text.trim()];
  if (tool === '*') return [tool];
  const [group = '', member = group] = tool.toLowerCase().replace(/^#/, '').split('/');
  const known = TOOLS.get(member) ?? (member === '*' ? TOOLS.get(group) : undefined);
  if (!known && harness === 'copilot' && member !== group && !TOOLS.has(group))
    return group === 'vscode' ? [] : [`mcp__${tool.replace(/\/(?=[^/]*$)/, '__')}`];
  return (known ?? [])
    .map((name) => (name === 'Write' && harness === 'cursor' ? 'Edit' : name))
    .map((name) => (pattern ? `${name}(${patternOf(name, pattern, harness)})` : name));
}
