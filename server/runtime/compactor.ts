// Decides when a conversation is compacted, and how far.
import { masking, summary } from '../context/compaction.ts';
import type { Model } from '../core/model.ts';
import type { LiveEvent } from '../protocol/events.ts';
import type { TurnHooks } from './hooks.ts';
import type { Ledger } from './ledger.ts';
import { type SideContext, sideRequest } from './models/side-request.ts';

const FULL = 0.8;
/** Each compaction loses the provider's cache, so hiding output is worth it only if it frees this. */
const WORTHWHILE = 0.25;
const RECENT_STEPS = 4;
const ASSUMED_WINDOW = 128_000;

interface Parts extends SideContext {
  summariser(): Promise<Model>;
  ledger: Ledger;
  hooks?: TurnHooks;
  emit(event: LiveEvent): void;
}

export class Compactor {
  constructor(private readonly parts: Parts) {}

  private async announce(trigger: 'auto' | 'manual', focus = ''): Promise<void> {
    const { hooks, emit, signal } = this.parts;
    await hooks?.run(
      { event: 'PreCompact', subject: trigger, fields: { trigger, custom_instructions: focus } },
      signal,
    );
    emit({ type: 'compacting' });
  }

  private async mask(steps: number, leastSaving: number): Promise<boolean> {
    const { entry, saves } = masking(this.parts.log.entries, steps);
    if (saves < leastSaving) return false;
    await this.announce('auto');
    this.parts.log.append(entry);
    return true;
  }

  async summarise(trigger: 'auto' | 'manual', focus?: string): Promise<void> {
    const { log, ledger } = this.parts;
    const model = await this.parts.summariser();
    await this.announce(trigger, focus);
    const ask = async (system: string, text: string): Promise<string> =>
      (await sideRequest(this.parts, { role: 'summariser', model, system, text })).text;
    log.append(await summary(log.entries, { ask, window: ledger.window ?? ASSUMED_WINDOW, focus }));
  }

  /** Before a request. With no known window, only the provider's refusal starts a compaction. */
  async ifNearlyFull(): Promise<void> {
    const { window, contextTokens } = this.parts.ledger;
    if (window === undefined || contextTokens < window * FULL) return;
    if (!(await this.mask(RECENT_STEPS, window * WORTHWHILE))) await this.summarise('auto');
  }

  /** After the provider said that the request was too long. False when nothing more can go. */
  async afterOverflow(): Promise<boolean> {
    if (await this.mask(1, 1)) return true;
    const { entries } = this.parts.log;
    const since = entries.slice(
      entries.findLastIndex((entry) => entry.type === 'compaction' && entry.summary !== undefined) +
        1,
    );
    // The latest message is always sent whole, so there must be something besides it.
    if (
      since.filter(({ type }) => type === 'reply' || type === 'user').length <
      (since.length < entries.length ? 1 : 2)
    )
      return false;
    await this.summarise('auto');
    return true;
  }
}
