// Plays a past turn's calls again, in a scratch copy of its starting state and under today's rules.
import { mkdtemp, realpath, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { basename, join, relative } from 'node:path';
import { scriptsIn } from '../../config/scripts.ts';
import { Failure } from '../../core/failure.ts';
import { isInside } from '../../core/paths.ts';
import { oneLine } from '../../core/text.ts';
import type { RecordedTurn } from '../../history/recorded-turn.ts';
import type { Mode } from '../../protocol/modes.ts';
import type { RerunReport } from '../../protocol/replay.ts';
import { dataFolder, projectFolders } from '../../workspace/places.ts';
import { type RunParts, readEverything } from '../assemble.ts';
import { select } from '../definitions/selection.ts';
import { type Discretion, fileDiffs } from '../file-diffs.ts';
import { type Host, loadSetup, type Setup, trustProblem } from '../setup.ts';
import { ChangedFiles } from './changed-files.ts';
import { compareOutcomes } from './compare.ts';
import { Playback, titleOf } from './playback.ts';
import { Relocation } from './relocation.ts';
import { copyProject, copyRepository, type ScratchCopy } from './scratch-copy.ts';
import { scriptOf } from './script.ts';
import { listed, restoreStart } from './starting-state.ts';
import { discretionIn } from './timeline.ts';

export interface RerunRequest {
  host: Host & { root: string };
  turn: RecordedTurn;
  /** In the place of the turn's own. */
  mode?: Mode;
  skipsUnapproved?: boolean;
  signal: AbortSignal;
}

/** An ignored folder can be huge, and most turns never look into one. */
function needsOf({ entries }: RecordedTurn, { settings }: Setup): (path: string) => boolean {
  const previews = entries.flatMap((outer) => {
    const entry = outer.type === 'nested' ? outer.entry : outer;
    return entry.type === 'tool-start' ? entry.preview : [];
  });
  const runsPrograms =
    settings.hooks || settings.formatter || previews.some(({ kind }) => kind === 'command');
  const paths = previews.flatMap((preview) => ('path' in preview ? preview.path : [])).join('\n');
  return (path) => Boolean(runsPrograms) || basename(path).startsWith('.') || paths.includes(path);
}

async function setupOfCopy({ host }: RerunRequest, places: Relocation): Promise<Setup> {
  const { root, env, committedText } = host;
  const variables = Object.entries(env).map(([name, value]) => [
    name,
    value && places.textInCopy(value),
  ]);
  const setup = await loadSetup({
    ...host,
    root: places.pathInCopy(root),
    env: Object.fromEntries(variables),
    copyOf: places.project,
    isSealed: true,
    committedText: committedText && ((path) => committedText(places.inProject(path))),
  });
  // Neither kind of server has a say in what a call does.
  return { ...setup, settings: { ...setup.settings, mcpServers: undefined, lsp: undefined } };
}

function modeOf({ mode, turn }: RerunRequest, { defaultMode }: Setup): Mode {
  const recorded = turn.start?.mode ?? 'unattended';
  const isNarrow = defaultMode === 'readonly' || defaultMode === 'allow-only';
  return mode ?? (recorded === 'unattended' && isNarrow ? defaultMode : recorded);
}

async function goBack(
  { host, turn }: RerunRequest,
  real: Setup,
  copy: ScratchCopy,
  commit?: string,
): Promise<string[]> {
  const { project } = copy;
  const inProject = (files: { path: string }[]): string[] =>
    files.filter(({ path }) => isInside(project, path)).map(({ path }) => relative(project, path));
  const scripts = real.layers.flatMap(({ settings: { hooks, formatter }, file }) =>
    scriptsIn([hooks, formatter], file?.place.folder ?? project),
  );
  const rules = (await real.definitions('rule')).flatMap(({ file }) => file ?? []);
  const settingsFiles = inProject([...real.files, ...rules]);
  return restoreStart(host.root, copy, turn, { commit, settingsFiles, kept: inProject(scripts) });
}

async function playAll(
  { host, turn }: RerunRequest,
  places: Relocation,
  playback: Playback,
  { policy, sandbox }: RunParts,
  discretion: Discretion,
): Promise<RerunReport> {
  const files = new ChangedFiles(host.root, places, discretion);
  const heldBack: string[] = [];
  let found: Pick<RerunReport, 'step' | 'difference'> = { step: null };
  for (const recorded of await scriptOf(turn.entries, policy)) {
    const played = await playback.play(recorded);
    if (!played) continue;
    const call = oneLine(titleOf(recorded.call), 100);
    let difference = compareOutcomes(recorded, played);
    if (!difference && played.wasHeldBack) {
      heldBack.push(call);
      const applied = await files.apply(recorded.changes);
      playback.entries.push({ type: 'change', files: applied, id: 0, time: 0 });
    } else {
      difference ??= await files.compare(recorded.changes, played.changes);
    }
    if (!difference) continue;
    const reason = places.inProject(difference.reason);
    found = { step: recorded.step, difference: { ...difference, call, reason } };
    break;
  }
  const caveats = [
    heldBack.length > 0 &&
      `Judged but not run, as they had been stopped or could reach past the copy, so the recorded results stand in: ${listed(heldBack)}.`,
    heldBack.length > 0 &&
      !sandbox.startsWith('on') &&
      `The sandbox is ${sandbox}, so only commands that plainly read were run.`,
    /\bgit\b/.test(found.difference?.call ?? '') &&
      'Of git’s state back then, only the commit is on record: not what was staged or stashed, nor other branches.',
  ].filter((caveat) => caveat !== false);
  const diffs = await fileDiffs(places.pathInCopy(host.root), playback.entries, discretion);
  return { same: found.step === null, ...found, files: diffs, caveats };
}

async function rerunIn(
  places: Relocation,
  request: RerunRequest,
  real: Setup,
): Promise<RerunReport> {
  const { turn, signal } = request;
  const {
    start,
    message,
    earlier,
    listed: { model, time },
  } = turn;
  const copy = await copyProject(places.project, places.copy, needsOf(turn, real));
  const commit = await copyRepository(copy, start?.git ?? {}, time);
  const setup = await setupOfCopy(request, places);
  const selection = await select(setup, message?.isCommand ? message.text : '', start?.agent);
  const mode = modeOf(request, real);
  const playback = new Playback({ real, setup, places, selection, model, mode, earlier, signal });
  try {
    const parts = await playback.open();
    const unknown = await goBack(request, real, copy, commit);
    const { secrets, isProtected } = await discretionIn(real);
    const report = await playAll(request, places, playback, parts, {
      secrets,
      isProtected: (path) => isProtected(places.inProject(path)),
    });
    return { ...report, caveats: [...copy.caveats, ...unknown, ...report.caveats] };
  } finally {
    playback.close();
  }
}

/** It leaves a sandbox and perhaps plugins open, so the process should end soon after. */
export async function rerun(request: RerunRequest): Promise<RerunReport> {
  const { host, skipsUnapproved } = request;
  const real = await loadSetup(host);
  await readEverything(real);
  const problem = !skipsUnapproved && trustProblem(real);
  if (problem) throw new Failure(problem);

  const [project = host.root] = projectFolders(host.root);
  const holder = await realpath(await mkdtemp(join(tmpdir(), 'oxagen-rerun-')));
  const places = new Relocation(project, join(holder, basename(project)));
  try {
    return await rerunIn(places, request, real);
  } finally {
    for (const folder of [
      holder,
      ...[host.root, project].map((each) => dataFolder(places.pathInCopy(each))),
    ])
      await rm(folder, { recursive: true, force: true, maxRetries: 3 });
  }
}
