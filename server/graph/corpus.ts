// An index as a search sees it.
import type { FileKind } from './file-kinds.ts';
import type { History } from './index/history.ts';
import type { Vector } from './index/vectors.ts';
import type { Calls, Outline } from './outline/outline.ts';

export interface IndexedFile {
  /** From the workspace's root, with `/`. */
  path: string;
  kind: FileKind;
  length: number;
  whole: Vector;
}

export interface Corpus {
  files: IndexedFile[];
  history: History;
  outlineOf(file: IndexedFile): Outline;
  callsOf(file: IndexedFile): Calls;
  passagesOf(file: IndexedFile): { passages: Vector; extents: Int32Array };
}
