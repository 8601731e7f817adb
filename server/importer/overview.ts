// What the Steering view lists.

import type { ToolLimit } from '../config/definitions/definition.ts';
import { harnessFileOf } from '../config/steering/harness-files.ts';
import { steeringFormatOf } from '../config/steering/layout.ts';
import { HARNESS_LIMITS, toolLimitCell } from '../config/steering/limits.ts';
import { readPublished } from '../config/steering/published.ts';
import { parseRecord } from '../config/steering/record.ts';
import {
  loadOf,
  type RecordFields,
  type SteeringRecord,
  sourcePathOf,
} from '../config/steering/record-fields.ts';
import { shorten } from '../core/text.ts';
import { readableMemories } from '../history/memories.ts';
import { toolLimitIn } from '../policy/cedar/skill-limits.ts';
import type { Problem } from '../protocol/problem.ts';
import type {
  ListedMemory,
  ListedRecord,
  ListedSkill,
  Overview,
  SkillSource,
} from '../protocol/steering-requests.ts';
import { memoriesIn } from '../runtime/memory/manage.ts';
import { withoutPassword } from '../workspace/git/remote.ts';
import { repositoryIdsOf } from '../workspace/git/repository-id.ts';
import { listProposals, proposedFiles } from './proposals.ts';
import type { Steering } from './steering.ts';

const LONGEST_TEXT = 600;
const SHOWN_HARNESSES = ['oxagen', 'claude-code', 'codex', 'cursor', 'stella'] as const;

const limitPath = (lineage: string): string => `policy/skill-${lineage}.cedar`;

const reposOf = ({ scope, repos = [] }: RecordFields): string[] =>
  scope === 'repository' ? repos : [];

const numbersInOrder = new Intl.Collator('en', { numeric: true });

/** Imported records stand as they did in their files. */
const bySource = (a: SteeringRecord, b: SteeringRecord): number =>
  numbersInOrder.compare(a.fields.provenance.uri, b.fields.provenance.uri);

function listedRecord({ path, fields, body }: SteeringRecord): ListedRecord {
  return {
    path,
    label: fields.label,
    text: shorten(body, LONGEST_TEXT).replaceAll(/\n{2,}/g, '\n'),
    kind: fields.kind,
    force: fields.force,
    load: loadOf(fields),
    repos: reposOf(fields),
    appliesTo: fields.applies_to ?? [],
    source: sourcePathOf(fields),
  };
}

function sourceOf(fields: RecordFields): SkillSource {
  const { provenance, origin } = fields;
  if (provenance.source === 'run') return 'From a run';
  if (provenance.source === 'proposal') return origin === 'user' ? 'Written here' : 'Proposed';
  const role = harnessFileOf(sourcePathOf(fields) ?? '')?.role;
  if (role === 'subagent' || role === 'modes') return 'Imported subagent';
  return role === 'command' ? 'Imported command' : 'Imported skill';
}

function toolsOf({ only, never }: ToolLimit): string[] {
  if (!only && never.length === 0) return ['as its Cedar policy says'];
  return [...(only ?? []), ...never.map((tool) => `not ${tool}`)];
}

/** `texts` holds the policies beside it. */
function listedSkill({ path, fields }: SteeringRecord, texts: Map<string, string>): ListedSkill {
  const source = sourceOf(fields);
  const cedar = texts.get(limitPath(fields.lineage));
  const limit = cedar === undefined ? undefined : toolLimitIn(cedar);
  return {
    name: fields.name ?? fields.label,
    description: fields.description ?? '',
    source,
    repos: reposOf(fields),
    limit: limit && {
      tools: toolsOf(limit),
      holds: SHOWN_HARNESSES.map((harness) => ({
        harness: HARNESS_LIMITS[harness].label,
        hold: toolLimitCell(harness, source === 'Imported subagent'),
      })),
    },
    place: { type: 'published', path },
  };
}

interface ProposedSkill {
  record: SteeringRecord;
  listed: ListedSkill;
}

async function skillsProposedIn(steering: Steering, branch: string): Promise<ProposedSkill[]> {
  const files = await proposedFiles(steering, branch);
  const texts = new Map(files.map(({ path, after = '' }) => [path, after]));
  return [...texts].flatMap(([path, text]) => {
    if (!path.endsWith('/SKILL.md') || steeringFormatOf(path) !== 'record') return [];
    const { record } = parseRecord(path, text);
    if (record?.fields.status !== 'active') return [];
    const place = { type: 'branch', branch, path } as const;
    return [{ record, listed: { ...listedSkill(record, texts), source: 'Proposed', place } }];
  });
}

function skillProposedBy({ id, project, text, skill }: ListedMemory): ListedSkill[] {
  if (!skill) return [];
  const repos = project === undefined ? [] : repositoryIdsOf(project).slice(0, 1);
  const place = { type: 'memory', memory: { id, project }, text } as const;
  return [{ ...skill, source: 'Proposed', repos, place }];
}

/** `projects` are those whose memories are listed. */
export async function overviewOf(steering: Steering, projects: string[]): Promise<Overview> {
  const { folder, remote } = steering.location;
  const [published, proposals] = await Promise.all([
    readPublished(steering.location),
    listProposals(steering),
  ]);
  const active = published?.records.filter(({ fields }) => fields.status === 'active') ?? [];
  const proposed: ProposedSkill[] = [];
  for (const { branch, after } of proposals)
    if (!after) proposed.push(...(await skillsProposedIn(steering, branch)));

  // A memory that waited has had its answer once something is made from it.
  const answered = new Set(
    [...active, ...proposed.map(({ record }) => record)].flatMap(
      ({ fields }) => fields.provenance.memories ?? [],
    ),
  );
  const damage: Problem[] = [];
  const read = (project?: string) => readableMemories(project, (problem) => damage.push(problem));
  const memories = memoriesIn([...projects, undefined], read).filter(
    ({ id, status }) => status === 'active' || !answered.has(id),
  );
  const skills = [
    ...memories.flatMap(skillProposedBy),
    ...proposed.map(({ listed }) => listed),
    ...active
      .filter(({ fields }) => fields.kind === 'skill')
      .map((record) => listedSkill(record, published?.texts ?? new Map())),
  ];

  return {
    address: remote ? withoutPassword(remote) : folder,
    records: active
      .filter(({ fields }) => fields.kind !== 'skill')
      .sort(bySource)
      .map(listedRecord),
    skills,
    memories: memories.filter(({ skill }) => !skill),
    proposals,
    broken: published?.problems[0] ?? damage[0],
  };
}
