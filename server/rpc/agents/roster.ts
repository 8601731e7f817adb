// All that runs for this window. It is sent on change, and only while the view is in sight.
import { Failure } from '../../core/failure.ts';
import type { Overseer, Reins } from '../../core/overseer.ts';
import type { AgentNode, Agents } from '../../protocol/agents.ts';
import type { FleetState } from '../../protocol/fleet.ts';
import { fleetRow } from './fleet-rows.ts';
import { FleetWatch } from './fleet-watch.ts';
import { type Agent, TurnFold } from './turn-fold.ts';

const THROTTLE_MS = 200;
const MOST_ENDED_TURNS = 10;

const withDescendants = (agent: Agent): Agent[] => [
  agent,
  ...agent.children.flatMap(withDescendants),
];

const isAtRest = (turn?: Agent): boolean =>
  turn !== undefined && withDescendants(turn).every(({ stop }) => !stop);

function nodeOf({ message, stop, canResume, children, ...facts }: Agent): AgentNode {
  const can: AgentNode['can'] = [];
  if (message) can.push('message');
  if (stop) can.push('stop');
  if (canResume) can.push('resume');
  return { ...facts, can, children: children.map(nodeOf) };
}

function leads({ conversationId, startedAt = 0, endedAt }: Agent, fleet: FleetState): boolean {
  if (conversationId !== fleet.conversationId || fleet.status === 'interrupted') return false;
  if (fleet.endedAt === undefined) return endedAt === undefined;
  return startedAt <= fleet.endedAt && fleet.endedAt <= (endedAt ?? Infinity);
}

export class Roster {
  private readonly since = Date.now();
  private readonly turns = new Set<TurnFold>();
  private begun = 0;
  /** Absent while nobody looks. */
  private watches?: FleetWatch[];
  private timer?: NodeJS.Timeout;

  constructor(private readonly send: (agents: Agents) => void) {}

  /** `release` is for a turn that could not begin. */
  oversee(
    place: { folder: string; conversationId: string },
    reins: Reins,
    commands: Overseer['commands'],
  ): { overseer: Overseer; release(): void } {
    const resting = [...this.turns].filter((turn) => isAtRest(turn.row()));
    for (const turn of resting.slice(0, -MOST_ENDED_TURNS)) this.turns.delete(turn);
    const id = `turn${++this.begun}`;
    const overseer = new TurnFold({ ...place, id, onChange: this.onChange }, reins, commands);
    this.turns.add(overseer);
    return { overseer, release: () => void this.turns.delete(overseer) };
  }

  watch(folders?: string[]): void {
    for (const watch of this.watches ?? []) watch.close();
    this.watches = folders?.map((folder) => new FleetWatch(folder, this.onChange));
    this.publish();
  }

  message(id: string, text: string): void {
    if (!text.trim())
      throw new Failure({
        code: 'usage',
        message: 'The message is empty.',
        hint: 'Say what to do.',
      });
    const { message } = this.find(id) ?? {};
    const hint = 'Open its conversation to go on with it.';
    if (!message) throw new Failure({ code: 'usage', message: 'That agent has ended.', hint });
    message(text);
  }

  stop(id: string): void {
    this.find(id)?.stop?.();
  }

  /** False when no task or other crew turn runs in that conversation. */
  stopCrew(conversationId: string): boolean {
    const turn = this.rows()
      .flatMap(withDescendants)
      .find(
        (agent) =>
          agent.conversationId === conversationId &&
          agent.stop &&
          ['crew', 'task'].includes(agent.kind),
      );
    turn?.stop?.();
    return turn !== undefined;
  }

  private find(id: string): Agent | undefined {
    return this.rows()
      .flatMap(withDescendants)
      .find((agent) => agent.id === id);
  }

  private readonly onChange = (): void => {
    if (this.watches) this.timer ??= setTimeout(() => this.publish(), THROTTLE_MS);
  };

  private rows(): Agent[] {
    const rows = new Set([...this.turns].flatMap((turn) => turn.row() ?? []));
    for (const { root, fleets } of this.watches ?? []) {
      for (const fleet of fleets) {
        if ((fleet.endedAt ?? Infinity) < this.since) continue;
        const lead = [...rows].find((row) => row.kind === 'turn' && leads(row, fleet));
        if (lead) rows.delete(lead);
        rows.add(fleetRow(root, fleet, lead));
      }
    }
    return [...rows].sort((a, b) => (b.startedAt ?? 0) - (a.startedAt ?? 0));
  }

  private publish(): void {
    clearTimeout(this.timer);
    this.timer = undefined;
    if (!this.watches) return;
    const approvals = [...this.turns].flatMap((turn) => turn.approvals);
    approvals.sort((a, b) => a.askedAt - b.askedAt);
    this.send({ agents: this.rows().map(nodeOf), approvals });
  }
}
