import type { Failure } from '../../core/failure.ts';
import { isRecord } from '../../core/text.ts';
import type {
  DefinitionKind,
  DefinitionSummary,
  Dialect,
  Scope,
  TemplateSyntax,
} from '../../protocol/configuration.ts';
import type { ConfigFile } from '../config-file.ts';
import type { KeyPath } from '../document.ts';
import type { AgentFrontmatter } from '../generated/agent.js';
import type { RuleFrontmatter } from '../generated/rule.js';
import type { SkillFrontmatter } from '../generated/skill.js';

export type Fields = AgentFrontmatter & SkillFrontmatter & RuleFrontmatter;

/** An agent, command, rule or skill, whether it is a Markdown file or part of the settings. */
export interface Definition {
  kind: DefinitionKind;
  name: string;
  /** The system prompt, template or rule text. */
  body: string;
  fields: Fields;
  dialect: Dialect;
  scope: Scope | 'built-in';
  file?: ConfigFile;
  /** Of its record, when it comes from the steering repository. */
  lineage?: string;
  /** The tool whose placeholders its template has, when no dialect has them. */
  syntax?: TemplateSyntax;
  /** The line of one of its fields, or with no path its own. */
  lineOf(path: KeyPath): number;
  /** Why it can't be used. It still hides a lower one of its name, which may allow more. */
  failure?: Failure;
  /** The definition of the same name that wins over it. */
  shadowedBy?: Definition;
}

/** Splits at commas, and at spaces if asked, but not inside brackets: `Bash(git add *)` is one. */
export function splitList(text: string, atSpaces: boolean): string[] {
  const items = [''];
  let depth = 0;
  for (const character of text.trim().replace(/^\[([\s\S]*)\]$/, atSpaces ? '$1' : '$&')) {
    if ('({'.includes(character)) depth++;
    if (')}'.includes(character)) depth = Math.max(0, depth - 1);
    const isBreak = character === ',' || character === '\n' || (atSpaces && /\s/.test(character));
    if (depth === 0 && isBreak) items.push('');
    else items[items.length - 1] += character;
  }
  return items.map((item) => item.trim().replace(/^(["'])(.*)\1$/, '$2')).filter(Boolean);
}

/** A list of tools in any of its shapes. A map lists its keys that have the value `wanted`. */
export function toolList(value: unknown, wanted = true): string[] {
  if (isRecord(value)) return Object.keys(value).filter((name) => value[name] === wanted);
  // YAML splits [Bash(a, b)] at its comma, so the items are joined and split again.
  return wanted && value !== undefined ? splitList([value].flat().join(', '), true) : [];
}

export const globList = (value: string | string[] | undefined): string[] =>
  typeof value === 'string' ? splitList(value, false) : (value ?? []);

export interface ToolLimit {
  /** Absent when every tool may be used. */
  only?: string[];
  never: string[];
}

export function toolLimitOf({ kind, fields }: Pick<Definition, 'kind' | 'fields'>): ToolLimit {
  const tools =
    fields.tools ?? fields.allowedTools ?? (kind === 'agent' ? fields['allowed-tools'] : undefined);
  const removed = toolList(tools, false);
  // In a map, a tool that isn't named stays, unless "*" is false.
  const isLimited = isRecord(tools) ? removed.includes('*') : tools !== undefined && tools !== '';
  return {
    only: isLimited ? toolList(tools) : undefined,
    never: [
      ...removed.filter((name) => name !== '*'),
      ...toolList(fields.disallowedTools),
      ...toolList(fields['disallowed-tools']),
    ],
  };
}

export function summaryOf(definition: Definition): DefinitionSummary {
  const { name, fields, file, scope, failure } = definition;
  const { only, never } = toolLimitOf(definition);
  const unasked = fields['allowed-tools'];
  return {
    name,
    description: fields.description?.trim() ?? '',
    file: file?.path,
    scope,
    lineage: definition.lineage,
    argumentHint: fields['argument-hint'],
    model: fields.model,
    tools: only ?? (unasked === undefined ? undefined : toolList(unasked)),
    disallowedTools: never.length > 0 ? never : undefined,
    hidden:
      fields.hidden ||
      fields.mode === 'subagent' ||
      fields['user-invocable'] === false ||
      undefined,
    error: failure?.message,
  };
}
