// An item, with what only writing it needs.
import type { ToolLimit } from '../../config/definitions/definition.ts';
import type { RecordFields } from '../../config/steering/record-fields.ts';
import type { ImportItem, LeftOut } from '../../protocol/import.ts';
import type { ConvertedSettings, Output } from '../conversion.ts';
import type { Span } from '../statements/blocks.ts';

export interface Draft {
  item: ImportItem;
  /** What its source says, which wins over what would be derived. */
  fields?: Partial<RecordFields>;
  /** A statement's own lines, and those of its headings and lead-in. */
  statement?: { spans: Span[]; context: Span[] };
  /** A skill's other files, from its folder. */
  assets?: Output[];
  limit?: ToolLimit;
  /** The lineage of the published record of which this is the next version. */
  succeeds?: string;
  /** The other side of a conflict: an earlier draft, or a published record's lineage. */
  rival?: Draft | string;
  /** An earlier import has carried it already. */
  isCarried?: boolean;
}

export interface Reading {
  drafts: Draft[];
  leftOut: LeftOut[];
  /** Removing the file would lose text that no item holds. */
  isPartial?: boolean;
  settings?: ConvertedSettings;
}

export const lineCount = (text: string): number => text.trimEnd().split('\n').length;

/** For a file of which nothing can be imported. */
export const refused = (text: string, reason: string): Reading => ({
  drafts: [],
  leftOut: [{ line: 1, endLine: lineCount(text), text: 'The whole file', reason }],
});

/** A glob for all of a folder, whatever characters its name has. */
export const inFolder = (folder: string, glob = '**'): string =>
  folder ? `${folder.replace(/[[\]{}()*?!]/g, '\\$&')}/${glob}` : glob;
