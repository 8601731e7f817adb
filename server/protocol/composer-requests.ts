// What the composer asks while a message is being written.
import type { Attachment, ImageSupport } from './attachments.ts';
import type { Memory } from './memory.ts';
import type { InFolder, Method, Outcome, SendParams } from './rpc.ts';
import type { SettingCommand } from './setting-commands.ts';

export interface ComposerRequests {
  'oxagen/settingCommand': Method<
    InFolder & { name: SettingCommand; argument: string },
    Outcome & { answer?: string }
  >;
  /** Absent once the memory has been forgotten or promoted. */
  'oxagen/memoryStatus': Method<
    InFolder & { id: string },
    Outcome & { memoryStatus?: Memory['status'] }
  >;
  /** About the model that would get this message. */
  'oxagen/imageSupport': Method<
    Pick<SendParams, 'folder' | 'text' | 'model' | 'agent'>,
    Outcome & { imageSupport?: ImageSupport }
  >;
  /** What went with the last message that has this text. Files and the diff are to be read anew. */
  'oxagen/sentWith': Method<
    InFolder & { conversationId: string; text: string },
    Outcome & { attachments?: Attachment[] }
  >;
}
