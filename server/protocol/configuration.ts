/** The tool whose conventions a file follows. */
export type Dialect = 'oxagen' | 'claude' | 'neoism' | 'oculus';

/** The placeholders of commands from tools that have no dialect. */
export type TemplateSyntax = 'gemini' | 'copilot' | 'none';

export type Scope = 'user' | 'project' | 'local';

export type DefinitionKind = 'agent' | 'command' | 'rule' | 'skill';

export const DEFINITION_NAME = /^[\p{L}\p{N}][\p{L}\p{M}\p{N}_-]{0,63}$/u;
export const DEFINITION_NAME_HINT =
  'Use up to 64 letters, digits, "-" and "_", starting with a letter or digit.';

/** Where a value came from. Lines count from 1. */
export interface Origin {
  scope: Scope | 'default' | 'environment' | 'flag';
  file?: string;
  line?: number;
  variable?: string;
}

export interface EffectiveSettings {
  /** With secrets masked. */
  settings: Record<string, unknown>;
  /** By dotted key, for each value. The items of a list that adds up have their own, by index. */
  origins: Record<string, Origin>;
  /** What waits for approval, and so is not among the settings. */
  unapproved: string[];
}

export interface DefinitionSummary {
  name: string;
  description: string;
  /** Absent for a built-in agent. */
  file?: string;
  scope: Scope | 'built-in';
  /** Of its record, when it comes from the steering repository. */
  lineage?: string;
  argumentHint?: string;
  model?: string;
  /** An agent's only tools, or the calls that a command may make unasked. */
  tools?: string[];
  disallowedTools?: string[];
  /** Not offered in the panel's menus. */
  hidden?: boolean;
  /** Why it can't be used. */
  error?: string;
}

export function describeOrigin({ scope, file, line, variable }: Origin): string {
  if (variable) return `${scope} (${variable})`;
  return file ? `${scope} (${file}:${line})` : scope;
}

export interface SettingRow {
  key: string;
  value: unknown;
  origin: Origin;
}

/** One row for each value, and for each item of a list that adds up. */
export function settingRows({ settings, origins }: EffectiveSettings): SettingRow[] {
  function rowsOf(key: string, value: unknown): SettingRow[] {
    const origin = Object.hasOwn(origins, key) ? origins[key] : undefined;
    if (origin && !Object.hasOwn(origins, `${key}.0`)) return [{ key, value, origin }];
    const members = typeof value === 'object' && value ? Object.entries(value) : [];
    return members.flatMap(([name, member]) => rowsOf(key ? `${key}.${name}` : name, member));
  }
  return rowsOf('', settings);
}

export const SCOPE_NAMES: Record<Scope, { label: string; description: string }> = {
  project: { label: 'Project', description: 'Everyone who works on it, through git' },
  local: { label: 'Local', description: 'Only you, in this project' },
  user: { label: 'User', description: 'Only you, in every project' },
};
