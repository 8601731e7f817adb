// What a request holds besides the conversation. This is part of the log's stored format.
import type { Amendment } from './amendment.ts';
import type { Effort } from './effort.ts';
import type { Sheddable } from './log.ts';
import type { ProviderId } from './providers.ts';

/** Parts of a request that a provider can refuse, and that it can be sent without. */
export type Extra =
  'summary' | 'verbosity' | 'caching' | 'past-reasoning' | 'top-effort' | 'effort';

export interface Sending {
  api: ProviderId | 'compatible' | 'device';
  /** The model's name at that service. */
  id: string;
  effort?: Effort;
  temperature?: number;
  topP?: number;
  verbosity?: string;
  cacheKey?: string;
  maxOutputTokens?: number;
  schema?: object;
  without?: Extra[];
}

/** A request that got no whole reply. */
export interface Unanswered {
  model: string;
  /** The id of the last entry that there was when it was sent. */
  after: number;
  sending: Sending;
  /** What it left out of the history, beyond what earlier replies did. */
  shed?: Sheddable[];
  amendment?: Amendment;
  cause: string;
}
