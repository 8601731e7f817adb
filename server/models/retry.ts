import { setTimeout as delay } from 'node:timers/promises';
import type { Model } from '../core/model.ts';
import { count } from '../core/text.ts';
import { ModelFailure } from './errors.ts';

const FIRST_WAIT_MS = 500;
const LONGEST_BACKOFF_MS = 30_000;
/** A provider that asks for more than this is out of quota, and the person should hear of it. */
export const LONGEST_WAIT_MS = 300_000;

/** Jitter keeps agents that failed together from retrying together. */
export const backoff = (retry: number): number =>
  Math.min(FIRST_WAIT_MS * 2 ** (retry - 1), LONGEST_BACKOFF_MS) * (1 - Math.random() / 4);

function withRemark({ problem }: ModelFailure, remark: string): ModelFailure {
  return new ModelFailure({ ...problem, message: `${problem.message} ${remark}` });
}

export function withRetry(model: Model, maxRetries: number): Model {
  return {
    ...model,
    async reply(request, onProgress, signal) {
      for (let attempt = 1; ; attempt++) {
        try {
          return await model.reply(request, onProgress, signal);
        } catch (error) {
          if (!(error instanceof ModelFailure && error.isTransient)) throw error;
          const wait = error.retryAfterMs ?? backoff(attempt);
          if (wait > LONGEST_WAIT_MS) {
            throw withRemark(error, `It asks for a wait of ${Math.ceil(wait / 60_000)} minutes.`);
          }
          if (attempt > maxRetries) throw withRemark(error, `Tried ${count(attempt, 'time')}.`);
          const at = Date.now() + wait;
          onProgress({ type: 'retry', attempt, of: maxRetries, at, cause: error.message });
          await delay(wait, undefined, { signal });
        }
      }
    },
  };
}
