// A steering-record/v1, and how it is written.
import type { Force, Load, RecordKind } from '../../protocol/steering.ts';

export const RECORD_SCHEMA = 'steering-record/v1';

export interface RecordFields {
  schema: typeof RECORD_SCHEMA;
  lineage: string;
  label: string;
  description?: string;
  kind: RecordKind;
  name?: string;
  effect?: 'require' | 'forbid';
  force: Force;
  scope: 'workspace' | 'repository' | 'organization';
  repos?: string[];
  tools?: string[];
  skills?: string[];
  toolbelt?: string;
  applies_to?: string[];
  load?: Load;
  status: 'active' | 'archived';
  origin: 'user' | 'inferred';
  provenance: {
    source: 'proposal' | 'run' | 'import';
    /** For an import, `oxagen:import/<path>#L<line>`. */
    uri: string;
    agent?: string;
    memories?: string[];
  };
  id?: string;
  hash?: string;
}

export interface SteeringRecord {
  /** In the steering repository. */
  path: string;
  fields: RecordFields;
  body: string;
}

/** Without `id` and `hash`: a host stamps those, and any change outdates them. */
const KEY_ORDER: (keyof RecordFields)[] = [
  'schema',
  'lineage',
  'label',
  'description',
  'kind',
  'name',
  'effect',
  'force',
  'scope',
  'repos',
  'tools',
  'skills',
  'toolbelt',
  'applies_to',
  'load',
  'status',
  'origin',
  'provenance',
];

export const loadOf = ({ load, force }: Pick<RecordFields, 'load' | 'force'>): Load =>
  load ?? (force === 'must' || force === 'should' ? 'always' : 'relevant');

export const recordPath = ({ kind, lineage }: RecordFields): string =>
  kind === 'skill'
    ? `steering/skills/${lineage}/SKILL.md`
    : `steering/${kind === 'memory' ? kind : `${kind}s`}/${lineage}.md`;

export const importUri = (path: string, line: number): string => `oxagen:import/${path}#L${line}`;

/** The file that an imported record came from. */
export const sourcePathOf = ({ provenance }: RecordFields): string | undefined =>
  /^oxagen:import\/(.+?)(?:#L\d+)?$/s.exec(provenance.uri)?.[1];

const PLAIN_WORD = /^(?!(?:true|false|null|yes|no|on|off|y|n)$)[a-z][\w./-]*$/i;

/** JSON is YAML too, and writing it is many times quicker than the library's own output. */
function yamlOf(value: unknown, indent: string): string {
  if (typeof value === 'string')
    return ` ${PLAIN_WORD.test(value) ? value : JSON.stringify(value)}`;
  if (Array.isArray(value))
    return value.map((item) => `\n${indent}-${yamlOf(item, indent)}`).join('') || ' []';
  return Object.entries(value as object)
    .filter(([, member]) => member !== undefined)
    .map(([key, member]) => `\n${indent}${key}:${yamlOf(member, `${indent}  `)}`)
    .join('');
}

export function renderRecord(fields: RecordFields, body: string): string {
  const ordered = Object.fromEntries(KEY_ORDER.map((key) => [key, fields[key]]));
  return `---${yamlOf(ordered, '')}\n---\n\n${body}\n`;
}
