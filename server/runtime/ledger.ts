import type { Entry, ToolSpec } from '../protocol/log.ts';

/** What a turn needs to know of the entries before it. Each entry is looked at once. */
export class Ledger {
  spentUsd = 0;
  /** Replies in the latest turn. */
  steps = 0;
  lastAnswer = '';
  system: string | undefined;
  tools: ToolSpec[] | undefined;
  readonly notices = new Set<string>();
  readonly contexts = new Set<string>();
  readonly grants: string[] = [];
  readonly seen = new Map<string, string>();
  /** Files that the latest turn has read or changed. Whoever acts on them takes them out. */
  readonly touched: string[] = [];
  private folded = 0;

  constructor(private readonly entries: readonly Entry[]) {}

  catchUp(): void {
    for (const entry of this.entries.slice(this.folded)) this.add(entry);
    this.folded = this.entries.length;
  }

  private add(entry: Entry): void {
    switch (entry.type) {
      case 'turn':
        this.system = entry.system ?? this.system;
        this.tools = entry.tools ?? this.tools;
        this.steps = 0;
        this.touched.length = 0;
        break;
      case 'reply':
        this.spentUsd += entry.costUsd ?? 0;
        this.steps++;
        this.lastAnswer = entry.parts
          .map((part) => (part.type === 'text' ? part.text : ''))
          .join('');
        break;
      case 'tool-start':
        if (entry.preview.kind !== 'command') this.touched.push(entry.preview.path);
        break;
      case 'tool-result':
        if (entry.saw) this.seen.set(entry.saw.path, entry.saw.digest);
        break;
      case 'notice':
        this.notices.add(entry.text);
        break;
      case 'context':
        this.contexts.add(entry.text);
        break;
      case 'grant':
        this.grants.push(...entry.rules);
        break;
    }
  }
}
