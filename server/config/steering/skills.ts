// A published skill works as the skill, command or subagent that it was made from.
import { dirname } from 'node:path';
import { toolLimitIn } from '../../policy/cedar/skill-limits.ts';
import type { DefinitionKind, Dialect } from '../../protocol/configuration.ts';
import type { ConfigFile } from '../config-file.ts';
import type { Definition, Fields, ToolLimit } from '../definitions/definition.ts';
import { positionFinder, START } from '../document.ts';
import { type Harness, type HarnessFile, harnessFileOf, type Role } from './harness-files.ts';
import type { PublishedRecord, Steering } from './published.ts';
import { sourcePathOf } from './record-fields.ts';
import { materialise, skillPathOf } from './skill-files.ts';

const KINDS: Partial<Record<Role, DefinitionKind>> = {
  command: 'command',
  subagent: 'agent',
  modes: 'agent',
};

const DIALECTS: Partial<Record<Harness, Dialect>> = {
  'claude-code': 'claude',
  opencode: 'neoism',
  neoism: 'neoism',
  oculus: 'oculus',
};

const SYNTAXES: Partial<Record<Harness, Definition['syntax']>> = {
  gemini: 'gemini',
  copilot: 'copilot',
  windsurf: 'none',
  cline: 'none',
  roo: 'none',
};

/** A whole name, not all ASCII, which an import could keep only as the label. */
const IN_ANOTHER_SCRIPT = /^(?=.*\P{ASCII})[\p{L}\p{M}\p{N}_-]+$/u;

/** For whichever harness reads the file. */
function skillText({ fields, body }: PublishedRecord, limit: ToolLimit | undefined): string {
  const members = {
    name: fields.name,
    description: fields.description,
    'allowed-tools': limit?.only?.join(', '),
    'disallowed-tools': limit?.never.join(', ') || undefined,
    'disable-model-invocation': fields.load === 'mention' || undefined,
  };
  const lines = Object.entries(members).flatMap(([key, value]) =>
    value === undefined ? [] : `${key}: ${JSON.stringify(value)}\n`,
  );
  return `---\n${lines.join('')}---\n\n${body}\n`;
}

function definitionOf(
  record: PublishedRecord,
  kind: DefinitionKind,
  source: HarnessFile | undefined,
  steering: Steering,
): Definition & { file: ConfigFile } {
  const { lineage, name = lineage, description, load } = record.fields;
  const policy = steering.texts.get(`policy/skill-${lineage}.cedar`);
  const limit = policy === undefined ? undefined : toolLimitIn(policy);
  // Here `allowed-tools` would approve calls in advance, so the limit goes into `tools`.
  const fields: Fields = { description, tools: limit?.only, 'disallowed-tools': limit?.never };
  if (load === 'mention' && kind === 'agent') fields.mode = 'primary';
  if (load === 'mention') fields['disable-model-invocation'] = true;
  const dialect = (source && DIALECTS[source.harness]) ?? (kind === 'skill' ? 'claude' : 'oxagen');
  const path = skillPathOf(steering, lineage);
  const text = skillText(record, limit);
  return {
    kind,
    name,
    lineage,
    body: record.body,
    fields,
    dialect,
    syntax: kind === 'command' && source ? SYNTAXES[source.harness] : undefined,
    scope: 'user',
    file: {
      path,
      place: { path: dirname(dirname(path)), format: kind, dialect, scope: 'user' },
      text,
      value: fields,
      findings: [],
      rangeOf: () => START,
      positionAt: positionFinder(text),
      lineOf: () => 1,
    },
    lineOf: () => 1,
  };
}

/** Lowest first: a repository's own wins over the workspace's, and then the newest. */
export async function publishedDefinitions(
  kind: DefinitionKind,
  steering: Steering,
): Promise<Definition[]> {
  const rankOf = ({ fields }: PublishedRecord): number => Number(fields.scope === 'repository');
  const found = steering.records
    .filter(({ fields }) => fields.kind === 'skill')
    .sort((a, b) => rankOf(a) - rankOf(b) || a.time - b.time)
    .flatMap((record) => {
      const source = harnessFileOf(sourcePathOf(record.fields) ?? '');
      if (kind !== ((source && KINDS[source.role]) ?? 'skill')) return [];
      const definition = definitionOf(record, kind, source, steering);
      // A record's name can't hold all that a file's can, and people know a command by its file.
      if (kind === 'command' && source && !/\s/.test(source.name))
        definition.name = source.name.replaceAll('/', source.harness === 'neoism' ? '/' : ':');
      else if (source && IN_ANOTHER_SCRIPT.test(record.fields.label))
        definition.name = record.fields.label;
      return { source: record.path, definition };
    });
  await materialise(
    steering,
    found.map(({ source, definition: { file } }) => ({ source, path: file.path, text: file.text })),
  );
  return found.map(({ definition }) => definition);
}
