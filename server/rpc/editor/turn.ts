// What the editor adds to one turn: its buffers, its errors and the person's review.
import { errorEntries, listed, newAmong } from '../../context/new-errors.ts';
import type { Workspace } from '../../core/workspace.ts';
import type { EditorError } from '../../protocol/review-requests.ts';
import type { Review } from '../../runtime/review/review.ts';
import type { TurnEditor } from '../../runtime/run-workspace.ts';
import { type Editor, editorWorkspace, unsavedUnder } from './workspace.ts';

export interface TurnEditorParts {
  editor: Editor;
  conversationId: string;
  review(): Promise<Review>;
  onFailure(error: unknown): void;
}

export function turnEditor(parts: TurnEditorParts, hearsReview = true): TurnEditor {
  const { editor, conversationId, review, onFailure } = parts;
  const edited = new Set<string>();
  /** Absent until the turn edits an open file. */
  let knownErrors: EditorError[] | undefined;
  let hasFreshEdit = false;
  let nameOf: (path: string) => string | undefined = () => undefined;

  async function newErrors(): Promise<EditorError[]> {
    if (!knownErrors) return [];
    const { errors } = await editor.ask('oxagen/editor/errors', { settle: hasFreshEdit });
    const fresh = newAmong(errors, knownErrors);
    [knownErrors, hasFreshEdit] = [errors, false];
    return fresh.flatMap(({ path, line, message }) => {
      const name = nameOf(path);
      // What the person is in the middle of typing is not the agent's to fix.
      if (name === undefined || (editor.openFiles.get(path) && !edited.has(path))) return [];
      return { path: name, line, message };
    });
  }

  return {
    backed(disk, mayRead): Workspace {
      nameOf = (path) => (mayRead(path) ? disk.display(path) : undefined);
      const workspace = editorWorkspace(disk, editor, true);
      return {
        ...workspace,
        async write(path, bytes, replaces) {
          if (editor.openFiles.has(path)) {
            knownErrors ??= (await editor.ask('oxagen/editor/errors', { settle: false })).errors;
            edited.add(path);
            hasFreshEdit = true;
          }
          return workspace.write(path, bytes, replaces);
        },
        async run(command, options) {
          const names = unsavedUnder(editor, disk.root).flatMap((path) => nameOf(path) ?? []);
          const result = await disk.run(command, options);
          if (names.length === 0) return result;
          const remark =
            `The command did not see the unsaved changes in ${listed(names, ', ')}. ` +
            'If they matter, ask the user to save.';
          return { ...result, remarks: [...(result.remarks ?? []), remark] };
        },
      };
    },

    isOpen: (path) => editor.openFiles.has(path),
    forSubagent: () => turnEditor(parts, false),

    changed(files, by) {
      review()
        .then((open) => open.record(conversationId, files, by))
        .catch(onFailure);
    },

    async news(settled) {
      const errors = await newErrors();
      const notes = (hearsReview ? await (await review()).takeNotes(conversationId, settled) : [])
        // A note quotes its file, so it is held to the same rules as a read.
        .filter(({ path }) => nameOf(path) !== undefined)
        .map(({ text }) => text);
      const entries = errorEntries('the editor', errors);
      if (notes.length > 0) {
        const text = `${listed(notes, '\n\n')}\n\nDo not make those changes again unless asked.`;
        entries.push({ type: 'context', source: 'your review', text });
      }
      return entries;
    },
  };
}
