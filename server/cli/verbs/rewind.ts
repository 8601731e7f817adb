import { shorten } from '../../core/text.ts';
import type { LogFile } from '../../history/log-file.ts';
import { conversationsByAge, readConversation } from '../../history/store.ts';
import { NEVER_COVERED, type RewindPlan, type RewindScope } from '../../protocol/rewind.ts';
import {
  beforeMessage,
  lastRewind,
  planRewind,
  type RewindTarget,
  rewind,
  shownPlan,
  undoing,
} from '../../runtime/rewind.ts';
import { localWorkspace } from '../../workspace/local-workspace.ts';
import { type Arguments, usageFailure } from '../arguments.ts';
import { commandHost } from '../host.ts';
import { printJson, printLines, printTable } from '../output.ts';
import { confirm } from '../terminal.ts';
import type { Verb } from '../verbs.ts';

/** Loads conversations, newest first, for as long as `wants` the one that changed at that time. */
async function conversations(
  root: string,
  { resume }: Arguments,
  wants: (loaded: LogFile[], time: number) => boolean,
): Promise<LogFile[]> {
  const files: LogFile[] = [];
  for (const { id, time } of await conversationsByAge(root)) {
    if (resume !== undefined && id !== resume) continue;
    if (!wants(files, time)) break;
    files.push(await readConversation(root, id));
  }
  return files;
}

const latestMessages = (files: LogFile[], count: number) =>
  files
    .flatMap((file) =>
      file.entries.flatMap((entry) => (entry.type === 'user' ? { file, entry } : [])),
    )
    .sort((a, b) => b.entry.time - a.entry.time)
    .slice(0, count);

async function lastTurns(
  root: string,
  args: Arguments,
): Promise<{ targets: RewindTarget[]; title: string }> {
  const count = Number(args.words[0] ?? 1);
  const scope = (args.only ?? 'both') as RewindScope;
  if (
    !Number.isInteger(count) ||
    count < 1 ||
    args.words.length > 1 ||
    !['code', 'conversation', 'both'].includes(scope)
  ) {
    throw usageFailure(
      'Use: oxagen rewind [N] [--only code|conversation] [--yes] [--force] | --undo',
    );
  }
  const files = await conversations(
    root,
    args,
    (loaded, time) => (latestMessages(loaded, count)[count - 1]?.entry.time ?? 0) < time,
  );
  const messages = latestMessages(files, count);
  const oldest = messages[count - 1];
  if (!oldest)
    throw usageFailure(
      `There ${messages.length === 1 ? 'is only 1 turn' : `are only ${messages.length} turns`} to rewind here.`,
    );
  const earliest = new Map(messages.map(({ file, entry }) => [file, entry.id]));
  return {
    targets: [...earliest].map(([file, id]) => beforeMessage(file, id, scope)),
    title: `Back to before "${shorten(oldest.entry.text.split('\n', 1)[0] ?? '', 80)}"`,
  };
}

async function lastBatch(
  root: string,
  args: Arguments,
): Promise<{ targets: RewindTarget[]; title: string }> {
  const batchOf = (file?: LogFile): string | undefined => file && lastRewind(file)?.batch;
  const files = await conversations(
    root,
    args,
    (loaded) =>
      batchOf(loaded.at(-1)) === batchOf(loaded[0]) &&
      (loaded.length === 0 || batchOf(loaded[0]) !== undefined),
  );
  if (files.length === 0) throw usageFailure('There is no rewind to undo.');
  return {
    targets: files.filter((file) => batchOf(file) === batchOf(files[0])).map(undoing),
    title: 'Undoing the last rewind',
  };
}

const EXPLANATIONS: Record<string, string> = {
  merge: 'keeps later changes',
  clash: 'the same lines changed since; it stays as it is without --force',
  unavailable: 'there is no copy to go back to',
};

export const rewindVerb: Verb = async (args) => {
  const { root } = await commandHost(args);
  const workspace = localWorkspace(root, {});
  const { targets, title } = await (args.undo ? lastBatch : lastTurns)(root, args);
  const shown = (plan: RewindPlan): RewindPlan => shownPlan(plan, workspace);
  const plan = await planRewind(targets, workspace);
  if (!args.json) {
    printLines([`${title}:`, ...(plan.files.length === 0 ? ['  No file changes.'] : [])]);
    printTable(
      shown(plan).files.map(({ action, path }) => ['', action, path, EXPLANATIONS[action] ?? '']),
    );
    printLines([...plan.uncovered.map((item) => `Not covered: ${item}`), NEVER_COVERED]);
  }
  if (!args.yes && !(await confirm('Rewind?'))) {
    if (args.json) printJson({ ...shown(plan), done: false });
    else printLines(['Nothing was changed. Add --yes to rewind.']);
    return 0;
  }
  const overwrite: string[] = [];
  for (const { path } of plan.files.filter(({ action }) => action === 'clash')) {
    if (
      args.force ||
      (!args.yes && (await confirm(`Put ${workspace.display(path)} back, over your changes?`)))
    )
      overwrite.push(path);
  }
  const done = await rewind(targets, workspace, overwrite);
  if (args.json) printJson({ ...shown(done), done: true });
  else printLines(['Done. "oxagen rewind --undo" takes it back.']);
  return done.files.some(({ action }) => action === 'clash' || action === 'unavailable') ? 1 : 0;
};
