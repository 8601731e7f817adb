// Agents that share a provider share its rate limit. When one is told to wait, all of them do.
import { setTimeout as delay } from 'node:timers/promises';
import type { Model } from '../core/model.ts';
import { ModelFailure } from './errors.ts';
import { backoff, LONGEST_WAIT_MS } from './retry.ts';

/** A provider that lets nothing through for this long is out of quota. */
const PATIENCE_MS = 30 * 60_000;

export class Throttle {
  private until = 0;
  private refusals = 0;
  private firstRefusedAt = 0;

  /** False when waiting is no use. */
  private holdAfter({ retryAfterMs }: ModelFailure): boolean {
    const now = Date.now();
    if (this.refusals === 0) this.firstRefusedAt = now;
    // Requests that were refused together count once.
    if (now >= this.until) this.refusals++;
    // A wait of zero, or until a time that has passed, would send requests without a pause.
    const wait = retryAfterMs || backoff(Math.max(1, this.refusals));
    if (wait > LONGEST_WAIT_MS || now - this.firstRefusedAt > PATIENCE_MS) return false;
    this.until = Math.max(this.until, now + wait);
    return true;
  }

  around(model: Model): Model {
    return {
      ...model,
      reply: async (request, onProgress, signal) => {
        for (;;) {
          // They would otherwise all come back at the same instant.
          while (Date.now() < this.until)
            await delay((this.until - Date.now()) * (1 + Math.random() / 2), undefined, { signal });
          try {
            const reply = await model.reply(request, onProgress, signal);
            this.refusals = 0;
            return reply;
          } catch (error) {
            const isLimit = error instanceof ModelFailure && error.problem.code === 'rate-limit';
            if (!isLimit || !this.holdAfter(error)) throw error;
          }
        }
      },
    };
  }
}
