// Keeping, undoing and walking through changes: from lenses, keys, the palette and the panel.
import * as vscode from 'vscode';
import type { FileReview, ReviewHunk, Verdict } from '../../server/protocol/review-requests.ts';
import { counted, notify, showProblem } from '../dialogs.ts';
import type { ServerLink } from '../server-link.ts';
import type { Changes } from './changes.ts';
import { compare, isComparing, showAll, subjectOf } from './diffs.ts';
import { uriOf } from './documents.ts';
import type { Target } from './lenses.ts';

/** A place that next and previous lead to. */
interface Stop {
  file: FileReview;
  line: number;
}

const distance = ({ line, added }: ReviewHunk, cursor: number): number =>
  Math.max(line - cursor, cursor - (line + Math.max(added - 1, 0)), 0);

async function goTo({ file, line }: Stop): Promise<void> {
  if (file.kind === 'deleted' || (file.isOutdated && file.hunks.length === 0)) return compare(file);
  if (isComparing()) return compare(file, line);
  const selection = new vscode.Range(line, 0, line, 0);
  await vscode.commands.executeCommand('vscode.open', uriOf(file.path), {
    selection,
    preview: true,
  });
}

export function reviewCommands(
  server: ServerLink,
  changes: Changes,
): Record<string, (target?: Partial<Target>) => Promise<unknown>> {
  async function decide(verdict: Verdict, target?: Target): Promise<void> {
    const { problem } = await server.request('oxagen/decide', { verdict, ...target });
    if (problem) showProblem(problem);
  }

  /** A button in an editor's title passes that editor's URI. */
  function fileOf(given?: Partial<Target> | vscode.Uri): FileReview | undefined {
    if (given && !(given instanceof vscode.Uri) && given.path) return changes.at(given.path);
    const { textDocuments } = vscode.workspace;
    const document =
      given instanceof vscode.Uri
        ? textDocuments.find(({ uri }) => uri.toString() === given.toString())
        : vscode.window.activeTextEditor?.document;
    return changes.at(document && subjectOf(document));
  }

  const onFile =
    (act: (file: FileReview, given?: Partial<Target>) => Promise<unknown>) =>
    async (given?: Partial<Target>): Promise<unknown> => {
      await changes.catchUp();
      const file = fileOf(given);
      return file ? act(file, given) : notify('info', 'No changes await review in this file.');
    };

  const onAll = (act: () => Promise<void>) => async (): Promise<void> =>
    changes.all.length > 0 ? act() : notify('info', 'No changes await review.');

  /** A key never decides a change that is out of sight: it brings the nearest into view first. */
  const onHunk = (verdict: Verdict): ReturnType<typeof onFile> =>
    onFile(async (file, given) => {
      const { path, hunks } = file;
      if (given?.hunk) return decide(verdict, { path, hunk: given.hunk });
      const editor = vscode.window.activeTextEditor;
      const cursor = editor?.selection.active.line ?? 0;
      const [nearest] = hunks.toSorted((a, b) => distance(a, cursor) - distance(b, cursor));
      if (!nearest) return decide(verdict, { path });
      const isInSight = editor?.visibleRanges.some(
        ({ start, end }) =>
          nearest.line <= end.line + 1 && nearest.line + nearest.added >= start.line,
      );
      if (isInSight) return decide(verdict, { path, hunk: nearest.id });
      return goTo({ file, line: nearest.line });
    });

  async function step(direction: 1 | -1): Promise<void> {
    await changes.catchUp();
    const editor = vscode.window.activeTextEditor;
    const here = (editor && subjectOf(editor.document)) ?? '';
    const cursor = editor?.selection.active.line ?? 0;
    const stops = changes.all.flatMap((file): Stop[] =>
      file.hunks
        .map(({ line }) => ({ file, line }))
        .concat(file.kind === 'deleted' ? { file, line: 0 } : []),
    );
    if (direction < 0) stops.reverse();
    const isAhead = ({ file, line }: Stop): boolean => {
      if (file.path !== here) return file.path > here === direction > 0;
      const reachable = Math.min(line, (editor?.document.lineCount ?? 1) - 1);
      return file.kind !== 'deleted' && (reachable - cursor) * direction > 0;
    };
    const stop = stops.find(isAhead) ?? stops[0];
    return stop ? goTo(stop) : notify('info', 'No changed lines await review.');
  }

  async function undoAll(): Promise<void> {
    const files = counted(changes.all.length, 'file');
    const question = `Undo Oxagen’s changes to ${files}?`;
    const detail = 'Changes that you have kept, and your own edits, stay.';
    if (await vscode.window.showWarningMessage(question, { modal: true, detail }, 'Undo All'))
      await decide('undo');
  }

  return {
    'oxagen.keepChange': onHunk('keep'),
    'oxagen.undoChange': onHunk('undo'),
    'oxagen.keepFile': onFile(({ path }) => decide('keep', { path })),
    'oxagen.undoFile': onFile(({ path }) => decide('undo', { path })),
    'oxagen.keepAll': onAll(() => decide('keep')),
    'oxagen.undoAll': onAll(undoAll),
    'oxagen.nextChange': () => step(1),
    'oxagen.previousChange': () => step(-1),
    'oxagen.showChanges': onAll(() => showAll(changes.all)),
    'oxagen.compareFile': onFile((file, given) =>
      compare(file, file.hunks.find(({ id }) => id === given?.hunk)?.line),
    ),
    'oxagen.openChangedFile': onFile((file) => goTo({ file, line: file.hunks[0]?.line ?? 0 })),
  };
}
