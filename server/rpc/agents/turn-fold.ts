// Folds one turn's events into its row of the Agents view, and the rows beneath that.
import type { Overseer, Reins } from '../../core/overseer.ts';
import { shorten } from '../../core/text.ts';
import { addCost } from '../../history/tally.ts';
import type { AgentNode, WaitingApproval } from '../../protocol/agents.ts';
import { settledCall, type TurnEvent } from '../../protocol/events.ts';
import { TASK_TOOL } from '../../protocol/fleet.ts';
import type { Entry, Nested } from '../../protocol/log.ts';
import { NO_MESSAGE } from '../../protocol/replay-text.ts';

const LONGEST_TITLE = 200;

export const titleFrom = (text: string): string =>
  shorten(text, LONGEST_TITLE).replaceAll(/\s+/g, ' ').trim();

/** A row, with what its buttons do. */
export interface Agent extends Omit<AgentNode, 'can' | 'children'> {
  message?(text: string): void;
  stop?(): void;
  canResume?: boolean;
  children: Agent[];
}

interface Place {
  folder: string;
  conversationId: string;
  /** Unique among all rows, since a conversation has many turns. */
  id: string;
  onChange(): void;
}

const controlsOf = (reins?: Reins): Pick<Agent, 'message' | 'stop'> =>
  reins ? { message: (text) => void reins.inbox.push(text), stop: reins.stop } : {};

export class TurnFold implements Overseer {
  readonly subagents = new Map<string, Reins>();
  private readonly own: Agent;
  /** Its subagents and background commands, by their call. */
  private readonly parts = new Map<string, Agent>();
  private readonly crew: TurnFold[] = [];
  /** What the lead calls each crew turn, by its conversation. */
  private readonly crewNames = new Map<unknown, Pick<Agent, 'name' | 'title'>>();
  private readonly startedCommands = new Map<string, Pick<Agent, 'title' | 'startedAt'>>();
  private readonly asked = new Map<string, WaitingApproval>();

  constructor(
    private readonly place: Place,
    private readonly reins: Reins,
    readonly commands = new Map<string, () => void>(),
  ) {
    const { id, folder, conversationId } = place;
    const start = { title: NO_MESSAGE, state: 'running', costUsd: 0 } as const;
    this.own = { id, folder, conversationId, kind: 'turn', ...start, children: [] };
  }

  get approvals(): WaitingApproval[] {
    return [...this.asked.values()];
  }

  ofCrew(conversationId: string, reins: Reins): Overseer {
    const id = `${this.place.id}/${this.crew.length}`;
    const fold = new TurnFold({ ...this.place, conversationId, id }, reins);
    this.crew.push(fold);
    return fold;
  }

  hear(event: TurnEvent): void {
    if (this.apply(event)) this.place.onChange();
  }

  /** False for what changes no row, such as streamed text. */
  private apply(event: TurnEvent): boolean {
    const { own } = this;
    const wasAsked = this.asked.delete(settledCall(event) ?? '');
    if (event.type === 'approval') {
      const { type: _type, ...request } = event;
      const { folder, conversationId } = this.place;
      const about = { folder, conversationId, asker: own.title, askedAt: Date.now() };
      this.asked.set(event.callId, { ...request, ...about });
      return true;
    }
    if (event.type === 'background') return this.noteCommand(event.callId, event.isRunning);
    if (!('id' in event)) return wasAsked;

    const entry = event.type === 'nested' ? event.entry : event;
    if (entry.type === 'tool-start' && entry.preview.kind === 'command') {
      const title = titleFrom(entry.preview.command);
      this.startedCommands.set(entry.callId, { title, startedAt: event.time });
    }
    // A report repeats what the crew cost.
    if (event.type === 'reply' || event.type === 'nested')
      own.costUsd = addCost(own.costUsd ?? null, event.costUsd);
    if (event.type === 'nested' && !event.role) this.noteSubagent(event);
    else this.noteEntry(event);
    return true;
  }

  private noteEntry(entry: Entry): void {
    const { own } = this;
    if (entry.type === 'user') own.title = titleFrom(entry.text);
    if (entry.type === 'turn') Object.assign(own, { startedAt: entry.time, model: entry.model });
    if (entry.type === 'reply' && entry.finish !== 'relayed') own.model = entry.model;
    if (entry.type === 'call' && entry.tool === TASK_TOOL) {
      const { conversationId, agent, prompt } = entry.input;
      this.crewNames.set(conversationId, { name: `${agent}`, title: titleFrom(`${prompt}`) });
    }
    const part = entry.type === 'tool-result' ? this.parts.get(entry.callId) : undefined;
    if (entry.type === 'tool-result' && part?.kind === 'subagent') {
      const failure = entry.status === 'interrupted' ? 'stopped' : 'failed';
      part.state = entry.status === 'ok' ? 'complete' : failure;
      part.endedAt = entry.time;
    }
    if (entry.type === 'end') {
      Object.assign(own, { state: entry.status, endedAt: entry.time });
      this.asked.clear();
    }
  }

  private addPart(callId: string, facts: Pick<Agent, 'kind' | 'title' | 'startedAt'>): Agent {
    const { id, folder, conversationId } = this.place;
    const place = { id: `${id}:${callId}`, folder, conversationId };
    const part: Agent = { ...place, ...facts, state: 'running', children: [] };
    this.parts.set(callId, part);
    return part;
  }

  private noteSubagent({ run, entry, time, costUsd }: Entry & Nested): void {
    const title = entry.type === 'user' ? titleFrom(entry.text) : '';
    const part =
      this.parts.get(run) ?? this.addPart(run, { kind: 'subagent', title, startedAt: time });
    part.costUsd = addCost(part.costUsd === undefined ? 0 : part.costUsd, costUsd);
    if (entry.type === 'turn') part.name = entry.agent;
    if (entry.type === 'turn' || entry.type === 'reply') part.model = entry.model;
  }

  private noteCommand(callId: string, isRunning: boolean): boolean {
    const known = this.parts.get(callId);
    const facts = { kind: 'command', title: '', ...this.startedCommands.get(callId) } as const;
    const part = known ?? this.addPart(callId, facts);
    if (!isRunning) Object.assign(part, { state: 'ended', endedAt: Date.now() });
    return !known || !isRunning;
  }

  /** Undefined until the turn has begun. */
  row(): Agent | undefined {
    const { own } = this;
    if (own.startedAt === undefined) return undefined;
    const crew = this.crew.flatMap((fold): Agent[] => {
      const row = fold.row();
      return row ? [{ ...row, kind: 'crew', ...this.crewNames.get(row.conversationId) }] : [];
    });
    const parts = [...this.parts].map(([callId, part]) => ({
      ...part,
      ...(part.kind === 'command'
        ? { stop: this.commands.get(callId) }
        : controlsOf(this.subagents.get(callId))),
    }));
    const row = {
      ...own,
      ...controlsOf(own.endedAt === undefined ? this.reins : undefined),
      state: this.asked.size > 0 ? 'asking' : own.state,
      costUsd: crew.reduce((sum, { costUsd }) => addCost(sum, costUsd), own.costUsd ?? null),
      children: [...crew, ...parts],
    };
    // A turn that leads others makes no request of its own.
    const listeners = crew.filter(({ message }) => message);
    if (listeners.length === 0) return row;
    const message = (text: string): void => {
      for (const listener of listeners) listener.message?.(text);
    };
    return { ...row, message };
  }
}
