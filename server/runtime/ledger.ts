import type { Entry, ToolSpec } from '../protocol/log.ts';

/** What a turn needs to know of the entries before it. Each entry is looked at once. */
export class Ledger {
  spentUsd = 0;
  system: string | undefined;
  tools: ToolSpec[] | undefined;
  readonly notices = new Set<string>();
  readonly seen = new Map<string, string>();
  private folded = 0;

  constructor(private readonly entries: readonly Entry[]) {}

  catchUp(): void {
    for (const entry of this.entries.slice(this.folded)) {
      if (entry.type === 'reply') this.spentUsd += entry.costUsd ?? 0;
      if (entry.type === 'notice') this.notices.add(entry.text);
      if (entry.type === 'tool-result' && entry.saw)
        this.seen.set(entry.saw.path, entry.saw.digest);
      if (entry.type === 'turn') {
        this.system = entry.system ?? this.system;
        this.tools = entry.tools ?? this.tools;
      }
    }
    this.folded = this.entries.length;
  }
}
