// Reads the ticked files again, and opens the steering PRs.
import { WORKSPACE_FILE } from '../config/steering/layout.ts';
import type { Published } from '../config/steering/published.ts';
import { count } from '../core/text.ts';
import { addMemories } from '../history/memories.ts';
import type { FileChoice, ImportRequest, ImportResult } from '../protocol/import.ts';
import { type Decision, decide } from './choices.ts';
import { changingSteering, emptyWorkspace, ensureBase } from './git/repository.ts';
import { onGitHub } from './git/sign-in.ts';
import { withLinks } from './links.ts';
import { HOME, manifestOutput } from './manifest.ts';
import { keepingReach } from './namesakes.ts';
import { type FilePlan, planFile } from './plan.ts';
import { branchesOf, openParts, type Part } from './propose.ts';
import { importText } from './pull-request-text.ts';
import { RecordWriter } from './records.ts';
import { refresh, type Steering } from './steering.ts';
import { memoryHomeOf, type Survey, survey } from './survey.ts';
import { refuseSecondImport, waitingBeside } from './waiting.ts';

const MOST_FILES = 299;

/** A PR also has the link, and a manifest for each repository in it. */
function batchesOf(plans: FilePlan[], hasLink: boolean): FilePlan[][] {
  const batches: FilePlan[][] = [[]];
  let size = Number(hasLink);
  for (const plan of plans) {
    const batch = batches.at(-1) as FilePlan[];
    const own = plan.outputs.length + plan.removed.length;
    size += own + Number(batch.at(-1)?.survey !== plan.survey);
    if (size <= MOST_FILES || batch.length === 0) batch.push(plan);
    else {
      batches.push([plan]);
      size = own + 1;
    }
  }
  return batches;
}

function partsOf(
  steering: Steering,
  published: Published | undefined,
  surveys: Survey[],
  plans: FilePlan[],
): Part[] {
  const links = surveys.flatMap(({ isLinked, tree }) => (isLinked ? [] : (tree.url ?? [])));
  if (plans.length + links.length === 0) return [];
  const workspace = published?.texts.get(WORKSPACE_FILE) ?? emptyWorkspace(steering);
  const link =
    links.length > 0 ? [{ path: WORKSPACE_FILE, content: withLinks(workspace, links) }] : [];
  const names = surveys.map(({ tree }) => tree.name).join(', ');
  const title = plans.length > 0 ? `Import agent configuration from ${names}` : `Link ${names}`;
  return batchesOf(plans, links.length > 0).map((batch, index, { length }) => {
    const manifests = [...Map.groupBy(batch, (plan) => plan.survey)].map(
      ([{ tree, history }, files]) =>
        manifestOutput(
          tree.ids[0] ?? HOME,
          history.rounds + 1,
          files.map(({ path, entry }) => [path, entry]),
        ),
    );
    const paths = manifests.map(({ path }) => path);
    return {
      title: length > 1 ? `${title} (${index + 1} of ${length})` : title,
      body: importText(batch, index === 0 ? links : [], paths),
      outputs: [
        ...(index === 0 ? link : []),
        ...batch.flatMap(({ outputs }) => outputs),
        ...manifests,
      ],
      removed: batch.flatMap(({ removed }) => removed),
      keys: batch.flatMap(({ keys }) => keys),
      marker: paths[0],
    };
  });
}

async function storeMemories({ tree, files }: Survey, { chosen }: Decision): Promise<number> {
  const memories = files.flatMap(({ reading, scanned }) =>
    (reading?.drafts ?? []).flatMap((draft) => {
      const item = chosen.get(draft);
      if (item?.type !== 'memory') return [];
      const source = `${tree.ids.length > 0 ? '' : '~/'}${scanned.path}:${item.line}`;
      return { text: item.text, status: 'waiting' as const, source, kind: item.kind };
    }),
  );
  return memories.length > 0 ? (await addMemories(memoryHomeOf(tree), memories)).length : 0;
}

/** For a caller that chooses at once, from the very reading that is then imported. */
export async function importSurveys(
  steering: Steering,
  published: Published | undefined,
  pairs: [Survey, FileChoice[]][],
  wantsCleanup: boolean,
): Promise<ImportResult> {
  const { folder, remote } = steering.location;
  const decision = decide(pairs);
  const surveys = pairs.map(([each]) => each);
  const waiting = await waitingBeside(steering, surveys);
  const writer = new RecordWriter(
    published?.records ?? [],
    published?.paths ?? new Set(),
    waiting.lineages,
  );
  const plans: FilePlan[] = [];
  for (const [each, choices] of pairs) {
    const offered = new Set(choices.map(({ path }) => path));
    for (const file of each.files.filter(({ scanned }) => offered.has(scanned.path))) {
      const plan = await planFile(each, file, decision, writer);
      const outputs = plan?.outputs.map((output) => keepingReach(output, published)) ?? [];
      if (plan) plans.push({ ...plan, outputs });
    }
  }
  const parts = partsOf(steering, published, surveys, plans);
  const cleansUp = surveys
    .filter(
      (each) =>
        each.tree.branch && plans.some((plan) => plan.survey === each && plan.entry.removal),
    )
    .flatMap(({ source }) =>
      wantsCleanup && remote && 'location' in source ? source.location : [],
    );
  const name = `import-${surveys[0]?.tree.name}`;
  if (parts.length > 0) refuseSecondImport(waiting, branchesOf(name, parts));
  const proposals =
    parts.length > 0
      ? await openParts(steering, await ensureBase(steering), { name, parts, cleansUp })
      : [];

  let memories = 0;
  for (const each of surveys) memories += await storeMemories(each, decision);
  const notices: string[] = [];
  if (remote && onGitHub(remote, steering.env) && proposals[0] && !proposals[0].url)
    notices.push(
      'The branch is pushed. To open its pull request, sign in to GitHub or set GITHUB_TOKEN.',
    );
  if (proposals.length > 1)
    notices.push(
      `It is too large for one PR: ${count(proposals.length - 1, 'more follows', 'more follow')} the first.`,
    );
  return { repo: folder, proposals, memories, notices };
}

export function applyImport(steering: Steering, request: ImportRequest): Promise<ImportResult> {
  return changingSteering(steering, async () => {
    const published = await refresh(steering);
    const choices = new Map(request.repositories.map(({ source, files }) => [source, files]));
    const surveys = await survey(steering, published, [...choices.keys()]);
    const pairs = surveys.map((each): [Survey, FileChoice[]] => [
      each,
      choices.get(each.source) ?? [],
    ]);
    return importSurveys(steering, published, pairs, request.cleanup);
  });
}
