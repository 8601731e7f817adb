// Records every change that a turn makes, so that it can be reviewed and rewound.
import { statfs } from 'node:fs/promises';
import { REQUEST_IS_OUT_MS } from '../core/duration.ts';
import { diskFaultOf, messageOf } from '../core/failure.ts';
import { ChangedMeanwhile, ToolError } from '../core/tool.ts';
import type { Workspace } from '../core/workspace.ts';
import type { EntryBody } from '../protocol/log.ts';
import { BlobStore, checkpointFolder } from '../workspace/checkpoints/blob-store.ts';
import type { TurnEditor } from './run-workspace.ts';

const MOST_UNCOVERED = 50;
const FULL_BELOW_BYTES = 1024 * 1024;

export interface RecorderParts {
  project: string;
  editor?: TurnEditor;
  append(entry: EntryBody): void;
  /** A command that plainly only reads needs no checkpoint. */
  onlyReads(command: string): Promise<boolean>;
  /** The files that the person has saved since then. Those changes are theirs. */
  savedSince?(time: number): string[];
}

export interface RecordingWorkspace extends Workspace {
  /** Records what a program changes while `work` runs. */
  watching<Result>(work: () => Promise<Result>): Promise<Result>;
  /** Gives up preparing for a command that never came. */
  close(): void;
  /** Resolves once every change so far is in the log. */
  settled(): Promise<void>;
  /** What the editor has for the model: new errors, and what the person undid. */
  news(): Promise<EntryBody[]>;
}

/** git doesn't always say why it couldn't write. */
async function fullDiskUnder(folder: string): Promise<string | undefined> {
  const disk = await statfs(folder).catch(() => undefined);
  const isFull = disk && disk.bavail * disk.bsize < FULL_BELOW_BYTES;
  return isFull ? `there is no space left for ${folder}` : undefined;
}

export function recording(workspace: Workspace, parts: RecorderParts): RecordingWorkspace {
  const { project, append, onlyReads, savedSince, editor } = parts;
  const store = new BlobStore(workspace.root);
  // A command's changes are worked out while the model reads its result.
  let pending = Promise.resolve();

  const turnEnd = new AbortController();
  let preparing = Promise.resolve();
  const timer = setTimeout(() => {
    preparing = import('../workspace/checkpoints/watch-command.ts')
      .then(({ prepareToWatch }) => prepareToWatch(workspace.root, project, turnEnd.signal))
      // The first command tries again, and reports what is wrong.
      .catch(() => {});
  }, REQUEST_IS_OUT_MS).unref();

  async function watch(): Promise<() => Promise<void>> {
    clearTimeout(timer);
    await preparing;
    const { watchCommand } = await import('../workspace/checkpoints/watch-command.ts');
    const startedAt = Date.now();
    try {
      const findChanges = await watchCommand(workspace.root, project, store);
      return async () => {
        const { files, uncovered } = await findChanges();
        const theirs = new Set(savedSince?.(startedAt));
        const own = files.filter(({ path }) => !theirs.has(path));
        if (own.length + uncovered.length === 0) return;
        append({
          type: 'change',
          files: own,
          uncovered: uncovered.slice(0, MOST_UNCOVERED),
          by: 'command',
        });
        editor?.changed(own, 'command');
      };
    } catch (error) {
      const fault = diskFaultOf(error) ?? (await fullDiskUnder(checkpointFolder(workspace.root)));
      if (fault)
        throw new ToolError(`It was not run, because no checkpoint can be stored: ${fault}`);
      // A git that fails gives its reason after its command line.
      const cause = messageOf(error)
        .replace(/^Command failed:.*\n(?=.)/, '')
        .split('\n', 1)[0];
      const why = `${project}: no checkpoint could be taken before a command, because ${cause}`;
      append({ type: 'change', files: [], uncovered: [why] });
      append({ type: 'notice', text: `What commands change can't be rewound. ${why}.` });
      return async () => {};
    }
  }

  async function watching<Result>(work: () => Promise<Result>): Promise<Result> {
    await pending;
    const finish = await watch();
    try {
      return await work();
    } finally {
      pending = finish();
      // Whatever waits for it next hears of a failure.
      pending.catch(() => {});
    }
  }

  return {
    ...workspace,

    async write(path, bytes, replaces) {
      await pending;
      const old = replaces ?? (await workspace.read(path));
      const before = old && { blob: store.put(old) };
      const written = { blob: store.put(bytes) };
      // On record first: undoing a write that never happened does nothing.
      const isUnsaved = workspace.isUnsaved?.(path) || undefined;
      append({ type: 'change', files: [{ path, before, after: written }], isUnsaved });
      const formatted = await workspace.write(path, bytes, old).catch((error) => {
        // The file has moved on, so a rewind could take this write for one that clashes.
        if (error instanceof ChangedMeanwhile)
          append({ type: 'change', files: [{ path, before: written, after: before }] });
        throw error;
      });
      const after = formatted ? { blob: store.put(formatted) } : written;
      if (formatted) append({ type: 'change', files: [{ path, before: written, after }] });
      editor?.changed([{ path, before, after }], 'edit');
      return formatted;
    },

    news: async () => (await editor?.news(() => pending)) ?? [],

    async run(command, options) {
      const run = () => workspace.run(command, options);
      return (await onlyReads(command)) ? run() : watching(run);
    },

    watching,

    close() {
      clearTimeout(timer);
      turnEnd.abort();
    },

    async settled() {
      await pending;
      await store.pruneIfDue();
    },
  };
}
