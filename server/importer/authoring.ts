// Changes to steering that a person makes by hand. Each one becomes a steering PR.
import { toolList } from '../config/definitions/definition.ts';
import { type PublishedRecord, readPublished } from '../config/steering/published.ts';
import { parseRecord } from '../config/steering/record.ts';
import {
  RECORD_SCHEMA,
  type RecordFields,
  recordPath,
  renderRecord,
} from '../config/steering/record-fields.ts';
import { misuse } from '../core/failure.ts';
import { holdsKey } from '../core/likely-secrets.ts';
import { oneLine, shorten, withLf } from '../core/text.ts';
import { type Proposal, SKILL_NAME } from '../protocol/steering.ts';
import type { MemoryPlace, SkillDraft } from '../protocol/steering-requests.ts';
import { findMemory } from '../runtime/memory/manage.ts';
import { repositoryIdsOf } from '../workspace/git/repository-id.ts';
import type { Output } from './conversion.ts';
import { firstSentence, labelOf, slugOf } from './files/naming.ts';
import { BRANCH_PREFIX, listProposals } from './proposals.ts';
import { propose } from './propose.ts';
import { skillLimit } from './settings/skill-limit.ts';
import { prohibits } from './statements/classify.ts';
import type { Steering } from './steering.ts';

const LONGEST_DESCRIPTION = 1024;

function refuseKeys(text: string): void {
  if (holdsKey(text))
    throw misuse('The text seems to hold a key.', 'A key must stay out of git. Take it out.');
}

function scopeOf(project: string | undefined): Pick<RecordFields, 'scope' | 'repos'> {
  if (project === undefined) return { scope: 'workspace' };
  return { scope: 'repository', repos: repositoryIdsOf(project).slice(0, 1) };
}

/** A record that can't be read would stop every run, so it is read before it is proposed. */
function outputOf(fields: RecordFields, body: string, path = recordPath(fields)): Output {
  const content = renderRecord(fields, body);
  const fault = parseRecord(path, content).findings.find(({ severity }) => severity === 'error');
  if (fault) throw misuse(fault.message, 'Change it, and try again.');
  return { path, content };
}

/** Of two PRs that add the same file, only one could merge. */
const proposeOnce: typeof propose = async (steering, change) => {
  const stem = BRANCH_PREFIX + slugOf(change.name);
  const twin = (await listProposals(steering)).find(
    ({ branch, title }) => title === change.title && branch.startsWith(stem),
  );
  if (!twin) return propose(steering, change);
  throw misuse(`A steering PR for this is open: ${twin.title}`, 'Merge or close it first.');
};

const publishedRecords = async ({ location }: Steering): Promise<PublishedRecord[]> =>
  (await readPublished(location))?.records ?? [];

async function recordAt(steering: Steering, path: string): Promise<PublishedRecord> {
  const record = (await publishedRecords(steering)).find((each) => each.path === path);
  if (record) return record;
  throw misuse(`${path} is not a published record.`, 'Refresh the Steering view.');
}

export async function recordText(steering: Steering, path: string): Promise<string> {
  const { fields, body } = await recordAt(steering, path);
  return renderRecord(fields, body);
}

export async function archiveRecord(steering: Steering, path: string): Promise<Proposal> {
  const { fields, body } = await recordAt(steering, path);
  return proposeOnce(steering, {
    name: `archive-${fields.lineage}`,
    title: `Archive "${fields.label}"`,
    body: 'Once this merges, no run receives the record. Its file stays.',
    outputs: [outputOf({ ...fields, status: 'archived' }, body, path)],
  });
}

function checkSkill({ name, description, procedure }: SkillDraft): void {
  if (!SKILL_NAME.test(name)) {
    const message = name ? `"${shorten(name, 80)}" can't name a skill.` : 'The skill has no name.';
    throw misuse(message, 'Use up to 64 lowercase letters, digits and hyphens: cut-a-release.');
  }
  if (!description || description.length > LONGEST_DESCRIPTION) {
    const message = description ? 'The description is too long.' : 'The skill has no description.';
    throw misuse(message, `Say when to use it, in up to ${LONGEST_DESCRIPTION} characters.`);
  }
  if (!procedure) throw misuse('The skill has no procedure.', 'Write what an agent should do.');
  refuseKeys(`${description}\n${procedure}`);
}

function limitOutputs(lineage: string, tools: string): Output[] {
  if (!tools.trim()) return [];
  const limit = { only: toolList(tools), never: [] };
  const { output, notHeld } = skillLimit(lineage, limit, { harness: 'claude-code' });
  const [unknown] = notHeld;
  if (!unknown) return output ? [output] : [];
  const hint = 'List tools as in Read, Grep, Bash(npm test *).';
  throw misuse(`The tool limit can't hold "${unknown.text}". ${unknown.reason}`, hint);
}

function originOf({ turn, memory }: SkillDraft): Pick<RecordFields, 'origin' | 'provenance'> {
  if (memory) {
    const uri = `oxagen:memory/${memory.id}`;
    return { origin: 'inferred', provenance: { source: 'proposal', uri, memories: [memory.id] } };
  }
  if (turn)
    return {
      origin: 'user',
      provenance: { source: 'run', uri: `oxagen:run/${turn}`, memories: [] },
    };
  return { origin: 'user', provenance: { source: 'proposal', uri: 'oxagen:steering-view' } };
}

/** An archived record keeps its lineage, and its tool limit with it. */
function freeLineage(records: PublishedRecord[], wanted: string): string {
  const taken = new Set(records.map(({ fields }) => fields.lineage));
  let lineage = wanted;
  for (let number = 2; taken.has(lineage); number++) lineage = `${wanted}-${number}`;
  return lineage;
}

export async function writeSkill(steering: Steering, typed: SkillDraft): Promise<Proposal> {
  const name = typed.name.trim();
  const description = oneLine(typed.description.trim());
  const procedure = withLf(typed.procedure).trim();
  checkSkill({ ...typed, name, description, procedure });

  const records = await publishedRecords(steering);
  const scope = scopeOf(typed.project);
  const [repository] = scope.repos ?? [];
  const isTaken = records.some(
    ({ fields: { name: other, status, repos } }) =>
      other === name &&
      status === 'active' &&
      (!repository || (repos?.includes(repository) ?? true)),
  );
  if (isTaken)
    throw misuse(
      `There is a skill "${name}" already.`,
      'Choose another name, or archive that one.',
    );

  const lineage = freeLineage(records, name);
  const fields: RecordFields = {
    schema: RECORD_SCHEMA,
    lineage,
    label: labelOf(name),
    description,
    kind: 'skill',
    name,
    force: 'should',
    ...scope,
    load: 'relevant',
    status: 'active',
    ...originOf(typed),
  };
  return proposeOnce(steering, {
    name: `skill-${lineage}`,
    title: `Add the skill ${name}`,
    body: 'Once this merges, an agent can load the skill when a task calls for it.',
    outputs: [outputOf(fields, procedure), ...limitOutputs(lineage, typed.tools)],
  });
}

/** The memory stays, so that closing the steering PR loses nothing. */
export async function promoteMemory(
  steering: Steering,
  place: MemoryPlace,
  { kind, force }: Pick<RecordFields, 'kind' | 'force'>,
): Promise<Proposal> {
  const { id, text } = findMemory(place.project, place.id);
  refuseKeys(text);
  const label = labelOf(firstSentence(text)) || 'Memory';
  const effect = prohibits(text) ? 'forbid' : 'require';
  const fields: RecordFields = {
    schema: RECORD_SCHEMA,
    lineage: freeLineage(await publishedRecords(steering), `${slugOf(label) || 'memory'}.${id}`),
    label,
    kind,
    effect: kind === 'constraint' ? effect : undefined,
    force,
    ...scopeOf(place.project),
    status: 'active',
    origin: 'user',
    provenance: { source: 'proposal', uri: `oxagen:memory/${id}`, memories: [id] },
  };
  return proposeOnce(steering, {
    name: `memory-${id}`,
    title: `Add the record "${label}"`,
    body: 'This was a memory on one machine. Once this merges, it is a steering record.',
    outputs: [outputOf(fields, text.trim())],
  });
}
