// The workspace of a run: its commands are in the sandbox where that applies, and under the guard.
import type { Layer } from '../config/layers.ts';
import { Failure, messageOf } from '../core/failure.ts';
import type { Policy } from '../core/policy.ts';
import type { Workspace } from '../core/workspace.ts';
import type { RuleSource } from '../policy/sources.ts';
import type { EntryBody, FileChange } from '../protocol/log.ts';
import type { Mode } from '../protocol/modes.ts';
import { localWorkspace } from '../workspace/local-workspace.ts';
import type { Sandbox } from '../workspace/sandbox/sandbox.ts';
import { pathRules } from './access/path-rules.ts';
import type { RuleBook } from './access/rules.ts';
import type { Setup } from './setup.ts';

/** What an editor adds to a turn. */
export interface TurnEditor {
  /** The workspace with the editor's buffers. Only a file that `mayRead` is named to the model. */
  backed(workspace: Workspace, mayRead: (path: string) => boolean): Workspace;
  isOpen(path: string): boolean;
  /** These changes have been made, and await review. */
  changed(files: FileChange[], by: 'edit' | 'command'): void;
  /** What the model should hear before its next reply. `settled` waits for commands' changes. */
  news(settled: () => Promise<void>): Promise<EntryBody[]>;
  /** The same for a subagent, except that the person's review is left for its parent to hear. */
  forSubagent(): TurnEditor;
}

export interface WorkspaceContext {
  editor?: TurnEditor;
  root: string;
  currentMode(): Mode;
  /** Tells the person something while the turn runs. */
  notify(text: string): void;
  /** The files that the person has saved since then. Only an editor can tell. */
  savedSince?(time: number): string[];
}

export interface RunWorkspace {
  workspace: Workspace;
  /** A few words on the sandbox, as the turn starts. */
  sandbox: string;
  /** Call when the turn has ended. */
  close(): void;
}

interface Standing {
  sandbox?: Sandbox;
  words: string;
}

/** An untrusted folder can switch the sandbox on, but can't widen it or switch it off. */
export function sandboxSettings(
  setup: Setup,
  book: RuleBook,
): { layers: Layer[]; enabled?: boolean } {
  const widens = ({ settings: { sandbox } }: Layer): boolean =>
    sandbox?.enabled === false ||
    !!(sandbox?.allowWrite?.length || sandbox?.allowedDomains?.length);
  const layers = setup.layers.filter((layer) => !widens(layer) || book.mayWiden(layer.scope));
  const enabled = setup.layers
    .filter((layer) => layers.includes(layer) || layer.settings.sandbox?.enabled)
    .map(({ settings }) => settings.sandbox?.enabled)
    .findLast((value) => value !== undefined);
  return { layers, enabled };
}

function sandboxChooser(
  setup: Setup,
  book: RuleBook,
  sources: RuleSource[],
): (mode: Mode) => Promise<Standing> {
  const { layers, enabled } = sandboxSettings(setup, book);

  async function open(): Promise<Standing> {
    const { sandboxFor } = await import('./access/sandbox-rules.ts');
    try {
      const sandbox = await sandboxFor(setup, layers, sources, book.bounds);
      return { sandbox, words: `on (${sandbox.name})` };
    } catch (error) {
      const [cause] = messageOf(error).split('\n', 1);
      if (!enabled) return { words: `off (unavailable: ${cause})` };
      throw new Failure({
        code: 'settings',
        message: `sandbox.enabled is true, but the sandbox doesn’t work here: ${cause}`,
        hint: 'On Linux it needs bubblewrap and user namespaces. Fix that, or remove the setting.',
      });
    }
  }

  let opened: Promise<Standing> | undefined;
  return async (mode) => {
    if (setup.isSealed) {
      opened ??= open();
      return opened;
    }
    if (mode === 'bypass') return { words: 'off (bypass mode)' };
    if (enabled === false) return { words: 'off (sandbox.enabled is false)' };
    if (!enabled && mode !== 'unattended') return { words: 'off (sandbox.enabled is not set)' };
    opened ??= open();
    return opened;
  };
}

/** Throws when the settings demand a sandbox that doesn't work. */
export async function openWorkspace(
  setup: Setup,
  book: RuleBook,
  sources: RuleSource[],
  { root, currentMode, notify, savedSince, editor }: WorkspaceContext,
): Promise<RunWorkspace> {
  const standingIn = sandboxChooser(setup, book, sources);
  const { words } = await standingIn(currentMode());
  // The mode can change while the turn runs.
  const sandboxNow = async (): Promise<Sandbox | undefined> =>
    (await standingIn(currentMode())).sandbox;
  const disk = localWorkspace(root, setup.shellEnv, sandboxNow);
  let policy: Policy | undefined;
  const mayRead = (path: string): boolean => {
    policy ??= book.policy(() => sources, currentMode);
    return policy.decideRead('read_file', { path }).verdict === 'allow';
  };
  const local = editor?.backed(disk, mayRead) ?? disk;
  if (!pathRules(sources, 'write').some(({ effect }) => effect === 'deny')) {
    return { workspace: local, sandbox: words, close() {} };
  }
  const guard = (await import('./access/guarded-files.ts')).guardedFiles(
    sources,
    book.bounds,
    notify,
    savedSince,
  );
  const run: Workspace['run'] = (command, options) =>
    guard.watch(() => local.run(command, options));
  return { workspace: { ...local, run }, sandbox: words, close: guard.close };
}
