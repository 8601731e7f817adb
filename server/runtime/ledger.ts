import { tokensIn } from '../context/compaction.ts';
import { type Entry, type ToolSpec, textOf } from '../protocol/log.ts';
import type { Delivery } from '../protocol/steering.ts';

/** What a turn needs to know of the entries before it. Each entry is looked at once. */
export class Ledger {
  spentUsd = 0;
  /** What had been spent when the person last allowed more. */
  ceilingFromUsd = 0;
  /** The agent's own replies in the latest turn, and those of all runs in it. */
  steps = 0;
  allSteps = 0;
  /** The ids of the latest turn's calls. */
  readonly callIds = new Set<string>();
  lastAnswer = '';
  system: string | undefined;
  tools: ToolSpec[] | undefined;
  steering: Delivery | undefined;
  readonly notices = new Set<string>();
  readonly contexts = new Set<string>();
  readonly grants: string[] = [];
  readonly seen = new Map<string, string>();
  /** Files that the latest turn has read or changed. Whoever acts on them takes them out. */
  readonly touched: string[] = [];
  /** About how much the next request holds, and how much the model can take, in tokens. */
  contextTokens = 0;
  window: number | undefined;
  private folded = 0;
  private charged = 0;

  constructor(private readonly file: { entries: readonly Entry[]; all: readonly Entry[] }) {}

  catchUp(): void {
    const { entries, all } = this.file;
    for (const entry of entries.slice(this.folded)) this.add(entry);
    this.folded = entries.length;
    // What was rewound was still paid for.
    for (const entry of all.slice(this.charged)) {
      this.spentUsd += ('costUsd' in entry && entry.costUsd) || 0;
      if (entry.type === 'turn') this.ceilingFromUsd = entry.ceilingFromUsd ?? this.ceilingFromUsd;
    }
    this.charged = all.length;
  }

  private add(entry: Entry): void {
    if (entry.type !== 'notice' && 'text' in entry) this.contextTokens += tokensIn(entry.text);
    switch (entry.type) {
      case 'compaction':
        this.contextTokens = 0;
        if (entry.summary !== undefined) this.contexts.clear();
        break;
      case 'turn':
        this.system = entry.system ?? this.system;
        this.tools = entry.tools ?? this.tools;
        if (typeof entry.steering === 'object') this.steering = entry.steering;
        this.steps = 0;
        this.allSteps = 0;
        this.callIds.clear();
        this.touched.length = 0;
        break;
      case 'tools':
        this.tools = entry.tools;
        break;
      case 'reply':
        if (entry.usage) this.contextTokens = entry.usage.inputTokens + entry.usage.outputTokens;
        this.window = entry.window ?? this.window;
        this.steps++;
        this.allSteps++;
        for (const part of entry.parts) if (part.type === 'call') this.callIds.add(part.callId);
        this.lastAnswer = textOf(entry);
        break;
      case 'nested':
        if (entry.entry.type === 'reply') this.allSteps++;
        break;
      case 'tool-start':
        if ('path' in entry.preview) this.touched.push(entry.preview.path);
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
