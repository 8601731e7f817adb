import type { Entry, EntryBody } from '../protocol/log.ts';

/** The only state of a conversation. Everything else is a fold over it. */
export interface Log {
  readonly entries: readonly Entry[];
  /** When this returns, the entry outlives the process. */
  append(body: EntryBody): void;
}
