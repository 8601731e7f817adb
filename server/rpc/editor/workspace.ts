// A workspace in which a file that is open in the editor is read and changed there.
import { randomUUID } from 'node:crypto';
import { rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { isInside } from '../../core/paths.ts';
import { withoutCrlf } from '../../core/text.ts';
import { ChangedMeanwhile } from '../../core/tool.ts';
import type { SearchHit, Workspace } from '../../core/workspace.ts';
import type { EditorRequests } from '../../protocol/review-requests.ts';
import { decodeText, utf8Text } from '../../workspace/encoding.ts';
import { tempFolder } from '../../workspace/temp-folder.ts';

export interface Editor {
  /** The real path of each open file, and whether it has unsaved changes. */
  openFiles: ReadonlyMap<string, boolean>;
  ask<Name extends keyof EditorRequests>(
    method: Name,
    params: EditorRequests[Name]['params'],
  ): Promise<EditorRequests[Name]['result']>;
}

export const unsavedUnder = ({ openFiles }: Editor, folder: string): string[] =>
  [...openFiles]
    .filter(([path, isDirty]) => isDirty && isInside(folder, path))
    .map(([path]) => path);

/** Saving would make mixed line ends uniform, and the editor can't change them or show a lone CR. */
function keepsLineEnds(before: string, after: string): boolean {
  const both = `${before} ${after}`;
  return !both.includes('\r') || !/\r(?!\n)|(?<!\r)\n/.test(both);
}

/** What saving would write, so that a checkpoint of unsaved text still fits once it is saved. */
async function encodedLike(saved: Buffer, text: string): Promise<Buffer | undefined> {
  const bytes = (await decodeText(saved))?.encode(text);
  // An encoding is guessed from the bytes, and other bytes can lead to another guess.
  const isReadBack = bytes && (await decodeText(bytes))?.text === text;
  return isReadBack ? bytes : utf8Text(saved.subarray(0, 3)).encode(text);
}

/**
 * Unsaved text is never saved. With `formats`, a clean open file is saved by the editor, whose
 * formatter may then change it. Without, it gets exactly the bytes given, as an undo needs.
 */
export function editorWorkspace(disk: Workspace, editor: Editor, formats = false): Workspace {
  async function unsavedText(path: string): Promise<string | undefined> {
    if (!editor.openFiles.has(path)) return undefined;
    return (await editor.ask('oxagen/editor/read', { path })).text;
  }

  async function read(path: string): Promise<Buffer | undefined> {
    const [saved, text] = await Promise.all([disk.read(path), unsavedText(path)]);
    return text === undefined ? saved : encodedLike(saved ?? Buffer.alloc(0), text.toWellFormed());
  }

  async function hitsInBuffer(
    pattern: string,
    path: string,
    signal: AbortSignal,
  ): Promise<SearchHit[]> {
    const hits: SearchHit[] = [];
    // A copy lets the same engine read the pattern.
    const copy = join(tempFolder(), randomUUID());
    try {
      await writeFile(copy, (await read(path)) ?? '');
      await disk.search(pattern, copy, (hit) => hits.push({ ...hit, path }) > 0, signal);
    } finally {
      await rm(copy, { force: true });
    }
    return hits;
  }

  return {
    ...disk,
    read,
    isUnsaved: (path) => editor.openFiles.get(path) === true,

    async write(path, bytes, replaces) {
      if (!editor.openFiles.has(path)) return disk.write(path, bytes);
      const old = replaces ?? (await read(path));
      const [before, after] = await Promise.all([old && decodeText(old), decodeText(bytes)]);
      if (!before || !after) return disk.write(path, bytes);
      const { splicesBetween } = await import('../../runtime/review/hunks.ts');
      const { outcome } = await editor.ask('oxagen/editor/edit', {
        path,
        before: withoutCrlf(before.text),
        splices: splicesBetween(withoutCrlf(before.text), withoutCrlf(after.text)),
        maySave: formats && after.encoding === 'UTF-8' && keepsLineEnds(before.text, after.text),
      });
      if (outcome === 'unsaved') return undefined;
      const saved = await disk.read(path);
      if (outcome === 'saved') return saved?.equals(bytes) ? undefined : saved;
      if (outcome === 'declined' && old && saved?.equals(old)) return disk.write(path, bytes);
      throw new ChangedMeanwhile(disk.display(path));
    },

    async search(pattern, path, visit, signal) {
      const unsaved = new Set(unsavedUnder(editor, path));
      const found = await Promise.all(
        [...unsaved].map((file) => hitsInBuffer(pattern, file, signal)),
      );
      const hits = found.flat();
      const searchable = new Set([path]);
      const note = (file: string): boolean => {
        if (unsaved.has(file)) searchable.add(file);
        return true;
      };
      // An ignored file stays out of the results when it is unsaved, too.
      if (hits.some((hit) => hit.path !== path)) await disk.walk(path, note, signal);
      if (!hits.filter((hit) => searchable.has(hit.path)).every((hit) => visit(hit))) return;
      await disk.search(pattern, path, (hit) => unsaved.has(hit.path) || visit(hit), signal);
    },
  };
}
