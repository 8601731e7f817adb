// Folds a turn's entries into what happened, in order, and names each of its requests.
import { displayPath } from '../core/paths.ts';
import { count } from '../core/text.ts';
import { type Entry, type Nested, type Sheddable, type ToolCall, textOf } from '../protocol/log.ts';
import type { CallItem, StepItem, Timeline, TimelineItem } from '../protocol/replay.ts';
import type { Unanswered } from '../protocol/sending.ts';
import { CUT_REASONS, type CutReason, type Delivery } from '../protocol/steering.ts';
import { unwrapped } from './nested.ts';
import type { EntryOf, RecordedTurn } from './recorded-turn.ts';

/** `history` is the whole of the request's run, of which it held the entries up to `after`. */
export interface RecordedRequest extends Omit<Unanswered, 'cause' | 'sending'> {
  history: Entry[];
  sending?: Unanswered['sending'];
}

/** The worker, a subagent, or the one request of a planner, judge or summariser. */
interface Run {
  history: Entry[];
  items: TimelineItem[];
  role?: Nested['role'];
  isSubagent?: boolean;
  isSteered?: boolean;
  calls: Map<string, { item: CallItem; startedAt?: number }>;
}

const WORKER = '';

const SHED: Record<Sheddable, string> = {
  reasoning: 'Earlier reasoning, which the provider refused',
  images: 'Images, which the provider refused',
};

function cutsOf({ cut }: Delivery): TimelineItem[] {
  return Object.entries(cut).map(([reason, lineages]) => ({
    type: 'cut',
    what: `${count(lineages.length, 'steering record')} (${reason}: ${CUT_REASONS[reason as CutReason]})`,
    text: lineages.join('\n'),
    isList: true,
  }));
}

/** What the system prompt holds of the steering, as the turn at the end of `history` began. */
function bundleItems(history: Entry[]): TimelineItem[] {
  const bundle = history
    .map((entry) => entry.type === 'turn' && entry.steering)
    .findLast((each) => typeof each === 'object');
  if (!bundle) return [];
  const { commit, given, tokens } = bundle;
  const source = `the steering bundle at ${commit.slice(0, 7)}: ${count(given.length, 'record')}, ${count(tokens, 'token')}`;
  return [{ type: 'context', source, text: given.join('\n') }, ...cutsOf(bundle)];
}

/** A failed request is logged with a later entry. `after` says where it belongs in its run. */
function unansweredIn(outer: Entry): (Unanswered & { run: string })[] {
  const [run, entry] = outer.type === 'nested' ? [outer.run, outer.entry] : [WORKER, outer];
  const requests = entry.type === 'reply' || entry.type === 'end' ? entry.unanswered : undefined;
  return requests?.map((request) => ({ ...request, run })) ?? [];
}

export class TurnFold {
  readonly requests = new Map<string, RecordedRequest>();
  readonly items: TimelineItem[] = [];
  private readonly worker: Run;
  private readonly runs = new Map<string, Run>();
  private readonly counts = new Map<string, number>();

  constructor(
    private readonly root: string,
    { earlier, entries }: RecordedTurn,
  ) {
    this.worker = { history: [...earlier], items: this.items, calls: new Map() };
    const failures = Map.groupBy(
      entries.flatMap(unansweredIn),
      ({ run, after }) => `${run} ${after}`,
    );
    for (const entry of entries) {
      if (entry.type === 'nested') {
        const run = this.runOf(entry);
        this.add(run, unwrapped(entry));
        this.addUnanswered(run, failures.get(`${entry.run} ${entry.id}`));
      }
      this.add(this.worker, entry);
      this.addUnanswered(this.worker, failures.get(`${WORKER} ${entry.id}`));
    }
  }

  private runOf({ run: id, role }: Nested): Run {
    const known = this.runs.get(id);
    if (known) return known;
    const items = this.worker.calls.get(id)?.item.items ?? this.items;
    const run = { history: [], items, role, isSubagent: !role, calls: new Map() };
    this.runs.set(id, run);
    return run;
  }

  private next(kind: string): number {
    const number = (this.counts.get(kind) ?? 0) + 1;
    this.counts.set(kind, number);
    return number;
  }

  private nextNamed(kind: string): string {
    const number = this.next(kind);
    return number === 1 ? kind : `${kind}-${number}`;
  }

  private nameOfStep({ role, isSubagent }: Run): string {
    if (role) return this.nextNamed(role);
    if (!isSubagent) return String(this.next('step'));
    const within = `${this.counts.get('step') ?? 0}.`;
    return within + this.next(within);
  }

  private addUnanswered(run: Run, requests: Unanswered[] = []): void {
    const { history, items } = run;
    const step = run === this.worker ? (this.counts.get('step') ?? 0) + 1 : undefined;
    for (const { cause, ...request } of requests) {
      const name = this.nextNamed('failed');
      this.requests.set(name, { ...request, history });
      items.push({ type: 'unanswered', name, model: request.model, cause, step });
    }
  }

  private callItem(run: Run, { callId, tool, input }: ToolCall): CallItem {
    const item: CallItem = { type: 'call', call: { type: 'call', callId, tool, input }, items: [] };
    run.calls.set(callId, { item });
    return item;
  }

  private addReply(run: Run, reply: EntryOf<'reply'>): void {
    const { history, items, role } = run;
    const { model, parts, finish, sending, shed, amendment, usage, costUsd, switches = [] } = reply;
    for (const kind of shed ?? []) items.push({ type: 'cut', what: SHED[kind] });
    const name = finish === 'relayed' ? 'report' : this.nameOfStep(run);
    const hasRequest = finish !== 'relayed' && finish !== 'interrupted';
    if (hasRequest)
      this.requests.set(name, { model, after: reply.id - 1, sending, shed, amendment, history });
    // A command's changes are worked out while the request is already under way.
    const asked = history.findLast(({ type }) => type !== 'change') ?? reply;
    const step: StepItem = {
      type: 'step',
      name,
      role,
      model,
      text: textOf(reply).trim(),
      reasoning: parts.map((part) => (part.type === 'reasoning' ? part.text : '')).join(''),
      calls: parts.flatMap((part) => (part.type === 'call' ? this.callItem(run, part) : [])),
      switches,
      usage,
      costUsd,
      durationMs: reply.time - asked.time,
      canFork: run === this.worker && finish !== 'relayed',
      hasRequest,
    };
    items.push(step);
  }

  private addToCall(run: Run, entry: EntryOf<'tool-start' | 'tool-result'>): void {
    const call = run.calls.get(entry.callId);
    if (!call) return;
    const { item } = call;
    const { decision } = entry;
    const file = decision?.file && displayPath(this.root, decision.file);
    if (decision) item.decision = { ...decision, file };
    if (entry.type === 'tool-start') {
      call.startedAt ??= entry.time;
      item.preview ??= entry.preview;
      return;
    }
    const { status, text, summary } = entry;
    item.result = { status, text, summary };
    item.durationMs = call.startedAt && entry.time - call.startedAt;
  }

  private add(run: Run, entry: Entry): void {
    const { items } = run;
    switch (entry.type) {
      case 'reply':
        this.addReply(run, entry);
        break;
      case 'call':
        items.push(this.callItem(run, entry));
        break;
      case 'tool-start':
      case 'tool-result':
        this.addToCall(run, entry);
        break;
      case 'context': {
        const { source, text, stage, scores } = entry;
        items.push({ type: 'context', source, text, stage, scores });
        if (entry.steering) items.push(...cutsOf(entry.steering));
        break;
      }
      case 'turn':
        if (entry.steering && !run.isSteered) items.push(...bundleItems([...run.history, entry]));
        run.isSteered = true;
        break;
      case 'compaction': {
        const what = entry.summary ? 'Everything earlier, for a summary' : 'Older tool output';
        items.push({ type: 'cut', what, text: entry.summary });
        break;
      }
      case 'tools':
        items.push({
          type: 'context',
          source: 'a new list of tools',
          text: entry.tools.map(({ name }) => name).join('\n'),
        });
        break;
      case 'grant':
        items.push({ type: 'notice', text: `Allowed from here on: ${entry.rules.join(', ')}` });
        break;
      case 'notice':
      case 'verdict':
        items.push(entry);
        break;
    }
    run.history.push(entry);
  }
}

/** The system prompt and the tools that hold at the end of a history. */
export function offeredIn(
  history: readonly Entry[],
): Required<Pick<EntryOf<'turn'>, 'system' | 'tools'>> {
  const offered: ReturnType<typeof offeredIn> = { system: '', tools: [] };
  for (const entry of history) {
    if (entry.type === 'turn') offered.system = entry.system ?? offered.system;
    if (entry.type === 'turn' || entry.type === 'tools')
      offered.tools = entry.tools ?? offered.tools;
  }
  return offered;
}

export function timelineOf(root: string, turn: RecordedTurn): Omit<Timeline, 'files'> {
  const { listed, earlier, entries, message, start, file } = turn;
  const { mode, effort, agent, sandbox } = start ?? {};
  const { system, tools } = offeredIn(start ? [...earlier, start] : earlier);
  const starts = entries.filter((entry) => entry.type === 'turn');
  const last = entries.at(-1);
  const cuts: TimelineItem[] = earlier.some(({ type }) => type === 'compaction')
    ? [{ type: 'cut', what: 'What earlier turns had compacted' }]
    : [];
  return {
    ...listed,
    prompt: message?.text ?? '',
    mode,
    effort,
    agent,
    sandbox,
    routing: starts.findLast(({ routing }) => routing)?.routing,
    system,
    tools: tools.map(({ name }) => name),
    earlierMessages: earlier.filter(({ type }) => type === 'user').length,
    items: [...cuts, ...new TurnFold(root, turn).items],
    durationMs: (last?.time ?? listed.time) - listed.time,
    problem: last?.type === 'end' ? last.problem?.message : undefined,
    isRewound: !file.entries.includes(entries[0] as Entry),
  };
}
