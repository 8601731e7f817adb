// What the composer and the extension say to each other. Types only.
import type { Attachment, ImageSupport } from '../../server/protocol/attachments.ts';

/** The extension keeps what a chip stands for. The panel gets only enough to draw it. */
export interface ChipView {
  id: string;
  label: string;
  icon: string;
  /** The text, or its start, for a chip that expands. */
  preview?: string;
  isImage?: boolean;
  /** It follows the editor's selection, or a mention typed in the draft. */
  isAutomatic?: boolean;
}

export interface QueuedView {
  id: string;
  text: string;
  labels: string[];
  /** It goes only when the person says so. */
  isHeld: boolean;
}

export interface PastPrompt {
  text: string;
  conversationId: string;
  folder?: string;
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
  icon: string;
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
  /** Swaps the chips of the prompt that was recalled before for this one's. */
  | { kind: 'recall'; prompt?: PastPrompt }
  /** `command` is the draft's `/name`, which may have a model of its own. */
  | { kind: 'ask-about-images'; command?: string }
  | {
      kind: 'read-image' | 'remove-chip' | 'remove-queued' | 'edit-queued' | 'send-queued';
      id: string;
    }
  | { kind: 'find-mentions'; query: string }
  | {
      kind:
        | 'resume-queue'
        | 'show-changes'
        | 'open-settings'
        | 'show-agents'
        | 'show-mcp'
        | 'import'
        | 'open-steering';
    };

export interface ComposerOutcome {
  mentions?: Mention[];
  /** A chip's picture, as a `data:` address. */
  image?: string;
  imageSupport?: ImageSupport;
  /** The text of the queued message that went back to the composer. */
  takenBack?: string;
}
