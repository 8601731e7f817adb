// Which files belong to which tool, and what each of them is.

export type Harness =
  | 'claude-code'
  | 'codex'
  | 'cursor'
  | 'windsurf'
  | 'cline'
  | 'roo'
  | 'copilot'
  | 'gemini'
  | 'opencode'
  | 'neoism'
  | 'oculus';

export type Role =
  | 'instructions'
  | 'personal'
  | 'rule'
  | 'skill'
  | 'command'
  | 'subagent'
  /** Roo's `.roomodes`: several subagents in one file. */
  | 'modes'
  /** Permissions, hooks and servers, in any mix. */
  | 'settings'
  | 'mcp'
  | 'hooks';

export interface HarnessFile {
  harness: Harness;
  role: Role;
  /** The folder that it applies to, from the repository's root; empty for the root. */
  folder: string;
  /** For a rule, skill, command or subagent: its path within its collection, without the ending. */
  name: string;
}

const OWNERS: Record<string, Harness> = {
  claude: 'claude-code',
  codex: 'codex',
  agents: 'codex',
  cursor: 'cursor',
  windsurf: 'windsurf',
  devin: 'windsurf',
  cline: 'cline',
  clinerules: 'cline',
  roo: 'roo',
  github: 'copilot',
  vscode: 'copilot',
  gemini: 'gemini',
  opencode: 'opencode',
  neoism: 'neoism',
  oculus: 'oculus',
};

const LONE_FILES: [RegExp, Harness, Role][] = [
  [/^CLAUDE\.md$/, 'claude-code', 'instructions'],
  [/^CLAUDE\.local\.md$/, 'claude-code', 'personal'],
  [/^AGENTS(\.override)?\.md$/, 'codex', 'instructions'],
  [/^GEMINI\.md$/, 'gemini', 'instructions'],
  [/^OCULUS\.md$/, 'oculus', 'instructions'],
  [/^\.cursorrules$/, 'cursor', 'instructions'],
  [/^\.windsurfrules$/, 'windsurf', 'instructions'],
  [/^\.clinerules$/, 'cline', 'instructions'],
  [/^\.roorules$/, 'roo', 'instructions'],
  [/^\.roorules-.+$/, 'roo', 'rule'],
  [/^\.roomodes$/, 'roo', 'modes'],
  [/^\.mcp\.json$/, 'claude-code', 'mcp'],
  [/^opencode\.jsonc?$/, 'opencode', 'settings'],
  [/^neoism\.jsonc?$/, 'neoism', 'settings'],
];

/** Matched from a tool's folder on, without its dot. The first match wins; its group is the name. */
const IN_FOLDERS: [RegExp, Role][] = [
  [/^(?!vscode)\w+\/skills?\/(.+)\/SKILL\.md$/i, 'skill'],
  [/^oculus\/skills\/([^/]+)\.md$/, 'skill'],
  [/^(?:claude\/CLAUDE|codex\/AGENTS|gemini\/GEMINI|oculus\/OCULUS)\.md$/, 'instructions'],
  [/^github\/copilot-instructions\.md$/, 'instructions'],
  [/^github\/instructions\/(.+)\.instructions\.md$/, 'rule'],
  [/^github\/prompts\/(.+)\.prompt\.md$/, 'command'],
  [/^github\/(?:agents|chatmodes)\/(.+?)(?:\.agent|\.chatmode)?\.md$/, 'subagent'],
  [/^(?:github\/hooks\/.+\.json|(?:cline|clinerules)\/hooks\/.+|\w+\/hooks\.json)$/, 'hooks'],
  [/^(?:vscode|cursor|roo|neoism|windsurf|devin)\/mcp(?:_config)?\.json$/, 'mcp'],
  [/^(?:claude|gemini|oculus)\/settings(?:\.local)?\.json$/, 'settings'],
  [/^(?:codex\/config\.toml|codex\/rules\/.+\.rules|cursor\/cli\.json)$/, 'settings'],
  [/^(?:neoism\/(?:config|neoism)|opencode\/opencode)\.jsonc?$/, 'settings'],
  [/^(?!github|vscode)\w+\/(?:commands?|workflows|prompts)\/(.+)\.(?:md|toml)$/, 'command'],
  [/^(?!github|vscode|clinerules)\w+\/agents?\/(.+)\.(?:md|toml)$/, 'subagent'],
  [/^(?!github|vscode)\w+\/rules\/(.+)\.(?:mdc?|txt)$/, 'rule'],
  [/^roo\/(rules(?:-[^/]+)?\/.+)\.(?:md|txt|xml)$/, 'rule'],
  [/^clinerules\/(?!skills\/)(.+)\.(?:md|txt)$/, 'rule'],
];

const TOOL_FOLDER = new RegExp(`(?<=^|/)\\.(${Object.keys(OWNERS).join('|')})/`, 'g');

/** `path` is from a repository's root or the home folder, with `/`. */
export function harnessFileOf(path: string): HarnessFile | undefined {
  for (const { index, 1: owner = '' } of path.matchAll(TOOL_FOLDER)) {
    const rest = path.slice(index + 1);
    for (const [pattern, role] of IN_FOLDERS) {
      const match = pattern.exec(rest);
      if (!match) continue;
      const folder = path.slice(0, Math.max(0, index - 1));
      return { harness: OWNERS[owner] as Harness, role, folder, name: match[1] ?? '' };
    }
  }
  const slash = path.lastIndexOf('/');
  const name = path.slice(slash + 1);
  const [, harness, role] = LONE_FILES.find(([pattern]) => pattern.test(name)) ?? [];
  return harness && role && { harness, role, folder: path.slice(0, Math.max(0, slash)), name };
}
