// What the panel and the extension say to each other about conversations. Types only.
import type { FoundConversation, RewindGoal } from '../../server/protocol/conversation-requests.ts';
import type { RewindPlan } from '../../server/protocol/rewind.ts';

/** `done` is a turn that ended while its conversation wasn't the open one. */
export type TurnState = 'needs-you' | 'running' | 'done';

export interface ListedConversation extends FoundConversation {
  folder: { name: string; path: string };
}

/** `folder` is the path of the one that the conversation belongs to. */
interface Stored {
  conversationId: string;
  folder: string;
}

export type ConversationIntent =
  | { type: 'list-conversations'; query: string }
  | ({ type: 'open-conversation' | 'delete-conversation' | 'export-conversation' } & Stored)
  /** That of a turn which ran for the open one. */
  | { type: 'open-crew'; crewId: string }
  /** The open conversation, as a web page. */
  | { type: 'share-conversation' }
  | ({ type: 'rename-conversation'; title: string } & Stored)
  /** `text` becomes the fork's draft. */
  | { type: 'fork'; messageId: number; text: string }
  | { type: 'plan-rewind'; goal: RewindGoal }
  /** With `resend`, that text is then sent with the attachments of the rewound message. */
  | { type: 'rewind'; goal: RewindGoal; overwrite: string[]; resend?: string }
  /**
   * `path` is as the model wrote it: whole, from the folder, or only its end.
   * If it has spaces, it starts in `lead`.
   */
  | { type: 'open-mention'; path: string; line: number; lead?: string }
  | { type: 'stop-command'; callId: string };

export interface ConversationOutcome {
  conversations?: ListedConversation[];
  plan?: RewindPlan;
}
