// Without a formatter or a language server in the settings, none of their code is loaded.
import type { RunContext } from '../assemble.ts';
import type { RecordingWorkspace } from '../checkpoints.ts';
import type { Setup } from '../setup.ts';

export async function withAfterEdits(
  recorded: RecordingWorkspace,
  { settings: { formatter, lsp }, folders, shellEnv: env, isFolderTrusted }: Setup,
  { editor, notify, signal }: RunContext,
  notices: string[],
): Promise<RecordingWorkspace> {
  const surroundings = { project: folders[0] ?? recorded.root, env, isFolderTrusted };
  if (!formatter && !lsp) return recorded;
  const { incompleteEntries } = await import('../../config/file-programs.ts');
  notices.push(...incompleteEntries('formatter', formatter), ...incompleteEntries('lsp', lsp));
  if (!isFolderTrusted)
    notices.push('Built-in formatters and language servers wait for this folder to be trusted.');
  const workspace = formatter
    ? (await import('./formatting.ts')).formatting(recorded, formatter, surroundings, signal)
    : recorded;
  if (!lsp) return workspace;
  const isOpenInEditor = (path: string): boolean => editor?.isOpen(path) ?? false;
  const { checkingEdits } = await import('./edit-checks.ts');
  return checkingEdits(workspace, lsp, { ...surroundings, isOpenInEditor, notify, signal });
}
