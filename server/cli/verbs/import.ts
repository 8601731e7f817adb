// `oxagen repo scan` and `oxagen steering import`.
import { resolve } from 'node:path';
import { count } from '../../core/text.ts';
import { scan } from '../../importer/scan.ts';
import { openSteering, refresh, type Steering } from '../../importer/steering.ts';
import { type Survey, survey } from '../../importer/survey.ts';
import type { FileChoice, ImportSource, Resolution } from '../../protocol/import.ts';
import { isNetworkUrl } from '../../workspace/git/repository-id.ts';
import { type Arguments, usageFailure } from '../arguments.ts';
import { commandHost } from '../host.ts';
import { printJson, printLines } from '../output.ts';
import type { Verb } from '../verbs.ts';
import { printScan, proposalLine } from './import-text.ts';

const RESOLUTIONS: Resolution[] = ['keep', 'replace', 'both'];

export const locationOf = (word: string): string =>
  isNetworkUrl(word) || word.startsWith('file://') ? word : resolve(word);

function sourcesOf(
  { harness, include: alsoRead, exclude: excluded }: Arguments,
  places: string[],
): ImportSource[] {
  if (harness !== undefined && places.length > 0)
    throw usageFailure('--harness reads your home folder, so it takes no repository.');
  if (harness !== undefined) return [{ harness, excluded }];
  return (places.length > 0 ? places : ['.']).map((word) => ({
    location: locationOf(word),
    alsoRead,
    excluded,
  }));
}

async function preview(
  steering: Steering,
  args: Arguments,
  sources: ImportSource[],
): Promise<number> {
  const found = await scan(steering, sources);
  const { repositories, ...rest } = found;
  const files = repositories.flatMap(({ id, files }) =>
    files.map((file) => ({ ...file, repository: id })),
  );
  if (args.json) printJson({ repo: steering.location.folder, branches: [], files, ...rest });
  else printScan(found, args.verbose);
  return 0;
}

export const repoVerb: Verb = async (args) => {
  const [action, ...places] = args.words;
  if (action !== 'scan')
    throw usageFailure('Use: oxagen repo scan [FOLDER|URL] [--verbose] [--json]');
  return preview(await openSteering(await commandHost(args)), args, sourcesOf(args, places));
};

function choicesOf({ files }: Survey, args: Arguments): FileChoice[] {
  const { include = [], exclude = [], conflicts } = args;
  const resolution = RESOLUTIONS.find((each) => each === conflicts);
  return files.map(({ scanned: { path, hash, selected, items } }) => ({
    path,
    hash,
    selected: (selected || include.includes(path)) && !exclude.includes(path),
    items: resolution && Object.fromEntries(items.map(({ id }) => [id, { resolution }])),
  }));
}

export async function importCommand(
  steering: Steering,
  args: Arguments,
  places: string[],
): Promise<number> {
  if (args.conflicts !== undefined && !RESOLUTIONS.some((each) => each === args.conflicts))
    throw usageFailure(`--conflicts must be one of: ${RESOLUTIONS.join(', ')}.`);
  const sources = sourcesOf(args, places);
  if (!args.yes) {
    await preview(steering, args, sources);
    if (!args.json) printLines(['Nothing was written. Add --yes to open the steering PR.']);
    return 0;
  }
  const { changingSteering } = await import('../../importer/git/repository.ts');
  const result = await changingSteering(steering, async () => {
    const published = await refresh(steering);
    const [surveys, { importSurveys }] = await Promise.all([
      survey(steering, published, sources),
      import('../../importer/apply.ts'),
    ]);
    const paths = new Set(surveys.flatMap(({ files }) => files.map(({ scanned }) => scanned.path)));
    const unknown = [args.include ?? [], args.exclude ?? []]
      .flat()
      .find((path) => !paths.has(path));
    if (unknown) throw usageFailure(`${unknown} is not among the files of oxagen repo scan.`);
    const pairs = surveys.map((each): [Survey, FileChoice[]] => [
      each,
      args['link-only'] ? [] : choicesOf(each, args),
    ]);
    return importSurveys(steering, published, pairs, !args['no-cleanup']);
  });
  const { proposals, memories, notices, repo } = result;
  if (args.json) printJson({ ...result, branches: proposals.map(({ branch }) => branch) });
  else {
    printLines([
      ...proposals.map((proposal) => `Opened ${proposalLine(proposal)}`),
      ...(memories > 0 ? [`Stored ${count(memories, 'waiting memory', 'waiting memories')}.`] : []),
      ...notices,
      proposals.length > 0
        ? `Review it in ${repo}, then run oxagen steering merge.`
        : 'There is nothing new for the steering repository.',
    ]);
  }
  return 0;
}
