// What the composer and the extension say to each other. Types only.
import type { Attachment } from '../../server/protocol/attachments.ts';

/** The extension keeps what a chip stands for. The panel gets only enough to draw it. */
export interface ChipView {
  id: string;
  label: string;
  icon: string;
  /** The text, or its start, for a chip that expands. */
  preview?: string;
  /** It follows the editor's selection. */
  isAutomatic?: boolean;
}

export interface QueuedView {
  id: string;
  text: string;
  labels: string[];
}

/** What waits to be sent in the open conversation, apart from the draft's text. */
export interface TrayView {
  chips: ChipView[];
  queue: QueuedView[];
  sendsOnShiftEnter: boolean;
}

export type ChipSource = Attachment | { kind: 'problems' } | { kind: 'terminal'; runId: number };

export interface Mention {
  label: string;
  description?: string;
  /** What follows the `@` once it is picked. */
  text: string;
  /** Without one, picking only narrows the search. */
  source?: ChipSource;
}

export type ComposerAction =
  /** Sends the text with the chips, or queues them while a turn runs. */
  | { kind: 'submit'; text: string }
  | { kind: 'attach'; source: ChipSource }
  | { kind: 'remove-chip' | 'remove-queued' | 'edit-queued' | 'send-queued'; id: string }
  | { kind: 'find-mentions'; query: string }
  | { kind: 'show-changes' | 'open-settings' };

export interface ComposerOutcome {
  mentions?: Mention[];
  /** The text of the queued message that went back to the composer. */
  takenBack?: string;
}
