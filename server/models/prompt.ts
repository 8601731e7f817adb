// Folds the log into the messages that one model is sent. Each entry is converted once, and a
// message never changes after it is made, so a provider's cached prefix stays good.
import type {
  LanguageModelV4FilePart,
  LanguageModelV4Message,
  LanguageModelV4ToolResultPart,
  SharedV4ProviderOptions,
} from '@ai-sdk/provider';
import { shorten, startOf } from '../core/text.ts';
import {
  type Compaction,
  type Entry,
  type Image,
  type Reply,
  SHORT_RESULT,
  type Sheddable,
  type ToolCall,
  type ToolResult,
} from '../protocol/log.ts';
import { digestOf } from '../workspace/places.ts';

type AssistantPart = Extract<LanguageModelV4Message, { role: 'assistant' }>['content'][number];

interface OpenCall {
  toolCallId: string;
  toolName: string;
  result?: ToolResult;
}

interface Summary {
  text: string;
  before: number;
  requestId: number;
}

const LONGEST_KEPT_REQUEST = 40_000;
const LOST: ToolResult = { status: 'interrupted', text: 'The result of this call was lost.' };
const NO_IMAGE = 'The provider did not accept it, so you cannot see it.';

const safeName = (name: string): string => name.replace(/[^\w-]/g, '_').slice(0, 64) || 'unnamed';

/** Another vendor's id may hold characters, or have a length, that this one refuses. */
const safeId = (id: string): string =>
  /^[\w-]{1,40}$/.test(id) ? id : `call_${digestOf(id).slice(0, 24)}`;

const userText = (text: string): LanguageModelV4Message => ({
  role: 'user',
  content: [{ type: 'text', text }],
});

const filePart = ({ mediaType, data }: Image) =>
  ({ type: 'file', mediaType, data: { type: 'data', data } }) as const;

export class Prompt {
  messages: LanguageModelV4Message[] = [];
  /** Every call id so far. */
  readonly callIds = new Set<string>();
  /** What the messages hold that could be left out. */
  readonly sheddable = new Set<Sheddable>();
  private folded = 0;
  private maskedBefore = 0;
  private summary: Summary | undefined;
  private openCalls = new Map<string, OpenCall>();
  /** Entries before this index go without that kind of part. */
  private readonly shedBefore: Record<Sheddable, number> = { reasoning: 0, images: 0 };

  constructor(
    private readonly slug: string,
    private readonly history: readonly Entry[],
    private readonly imagesInResults: boolean,
  ) {}

  catchUp(): void {
    for (let index = this.folded; index < this.history.length; index++) {
      const entry = this.history[index];
      if (entry?.type === 'compaction') this.compact(entry, index);
      if (entry?.type !== 'reply' || entry.model !== this.slug) continue;
      for (const kind of entry.shed ?? []) this.shed(kind, index);
    }
    for (; this.folded < this.history.length; this.folded++) {
      this.add(this.history[this.folded] as Entry);
    }
    this.closeCalls();
  }

  shed(kind: Sheddable, before = this.history.length): void {
    if (before <= this.shedBefore[kind]) return;
    this.shedBefore[kind] = before;
    this.messages = [];
    this.sheddable.clear();
    this.folded = 0;
  }

  private compact(compaction: Compaction, index: number): void {
    this.maskedBefore = Math.max(this.maskedBefore, compaction.before);
    if (compaction.summary !== undefined && compaction.before > (this.summary?.before ?? 0)) {
      const request = this.history.findLast(
        ({ type, id }) => type === 'user' && id < compaction.before,
      );
      this.summary = {
        text: compaction.summary,
        before: compaction.before,
        requestId: request?.id ?? 0,
      };
    }
    // Signatures can be bound to everything that came before them. This also starts the fold again.
    this.shed('reasoning', index);
  }

  /** The summary stands for everything, but the latest request follows it in the user's own words. */
  private addSummarised(entry: Entry, { text, requestId }: Summary): void {
    if (this.messages.length === 0)
      this.messages.push(userText(`Notes on the conversation so far:\n\n${text}`));
    if (entry.type === 'reply')
      for (const part of entry.parts) if (part.type === 'call') this.callIds.add(part.callId);
    const isSaid = entry.type === 'context' || (entry.type === 'user' && !entry.isCommand);
    if (isSaid && entry.id >= requestId)
      this.messages.push(userText(shorten(entry.text, LONGEST_KEPT_REQUEST)));
  }

  private resultOf(entry: Entry & ToolResult): ToolResult {
    const { id, status, text, image } = entry;
    if (id < this.maskedBefore && (image || text.length > SHORT_RESULT)) {
      return {
        status,
        text: `${startOf(text, 100)}\n[The rest was removed to save space. Call again if you need it.]`,
      };
    }
    return image && this.folded < this.shedBefore.images
      ? { status, text: `${text} ${NO_IMAGE}` }
      : entry;
  }

  private addSaid({ text, image }: { text: string; image?: Image }): void {
    const isShed = this.folded < this.shedBefore.images;
    if (!image || isShed) {
      this.messages.push(userText(image ? `${text} ${NO_IMAGE}` : text));
      return;
    }
    this.sheddable.add('images');
    this.messages.push({ role: 'user', content: [{ type: 'text', text }, filePart(image)] });
  }

  private add(entry: Entry): void {
    if (this.summary && entry.id < this.summary.before) {
      this.addSummarised(entry, this.summary);
    } else if (entry.type === 'tool-result') {
      const call = this.openCalls.get(entry.callId);
      if (call) call.result ??= this.resultOf(entry);
    } else if (entry.type === 'context' || (entry.type === 'user' && !entry.isCommand)) {
      this.closeCalls();
      this.addSaid(entry);
    } else if (entry.type === 'reply') {
      this.closeCalls();
      this.addReply(entry);
    } else if (entry.type === 'turn') {
      this.closeCalls();
      const isUnprompted =
        this.messages.at(-1)?.role === 'assistant' &&
        this.history[this.folded - 1]?.type !== 'user';
      if (isUnprompted) this.messages.push(userText('Go on from where you stopped.'));
    }
  }

  private addReply({ model, parts }: Reply): void {
    const isOwn = model === this.slug;
    const keepsSignatures = isOwn && this.folded >= this.shedBefore.reasoning;
    const content = parts.flatMap((part): AssistantPart[] => {
      const providerOptions = keepsSignatures
        ? (part.provider as SharedV4ProviderOptions | undefined)
        : undefined;
      if (providerOptions) this.sheddable.add('reasoning');
      if (part.type === 'call') return [{ ...this.openCall(part, isOwn), providerOptions }];
      const isWanted = part.type === 'text' ? part.text.trim() !== '' : keepsSignatures;
      return isWanted ? [{ type: part.type, text: part.text, providerOptions }] : [];
    });
    // Providers refuse a message that is empty, or that holds nothing but reasoning.
    if (content.some(({ type }) => type !== 'reasoning')) {
      this.messages.push({ role: 'assistant', content });
    }
  }

  private openCall({ callId, tool, input }: ToolCall, isOwn: boolean): AssistantPart {
    const names = { toolCallId: isOwn ? callId : safeId(callId), toolName: safeName(tool) };
    this.callIds.add(callId);
    this.openCalls.set(callId, { ...names });
    return { type: 'tool-call', ...names, input };
  }

  /** Gives each call exactly one result, in the order of the calls. */
  private closeCalls(): void {
    if (this.openCalls.size === 0) return;
    const looseImages: LanguageModelV4FilePart[] = [];
    const content = [...this.openCalls.values()].map(
      ({ result = LOST, ...names }): LanguageModelV4ToolResultPart => {
        const { status, text, image } = result;
        const part = { type: 'tool-result', ...names } as const;
        if (image) {
          this.sheddable.add('images');
          const file = filePart(image);
          if (this.imagesInResults) {
            return { ...part, output: { type: 'content', value: [{ type: 'text', text }, file] } };
          }
          looseImages.push(file);
        }
        return { ...part, output: { type: status === 'ok' ? 'text' : 'error-text', value: text } };
      },
    );
    this.openCalls.clear();
    this.messages.push({ role: 'tool', content });
    if (looseImages.length > 0) this.messages.push({ role: 'user', content: looseImages });
  }
}
