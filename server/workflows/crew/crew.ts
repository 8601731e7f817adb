// Runs turns on behalf of another. Each has a conversation of its own, and they share the first
// one's rules, trust, cost ceiling and rate limit. Fleets and loops are built on this.

import type { Settings } from '../../config/generated/settings.js';
import { endAfter } from '../../core/failure.ts';
import { oneLine } from '../../core/text.ts';
import { Turnstile } from '../../core/turnstile.ts';
import { readConversation } from '../../history/store.ts';
import { addCost } from '../../history/tally.ts';
import { Throttle } from '../../models/throttle.ts';
import type { Verdict } from '../../protocol/engine.ts';
import type { TurnEvent } from '../../protocol/events.ts';
import { type Entry, isFinished, type TurnEnd, textOf } from '../../protocol/log.ts';
import type { Mode } from '../../protocol/modes.ts';
import type { Conduct, Workflow } from '../../runtime/conduct.ts';
import { hasMcpServers } from '../../runtime/setup.ts';
import { startTurn } from '../../runtime/turn.ts';
import { runPipeline } from '../pipeline/pipeline.ts';
import { setupLike } from './crew-setup.ts';

const LONGEST_TITLE = 200;

export interface Assignment {
  /** One that has begun goes on from where it stopped. */
  conversationId: string;
  prompt: string;
  /** What the list of turns shows in place of the prompt. */
  title: string;
  /** A worktree. Without one it works in the person's files, and its changes are the first turn's. */
  root?: string;
  isReadonly?: boolean;
  /** They win over the person's, as flags do. */
  settings?: Settings;
  /** It runs before the agent does. */
  prepare?(turn: Conduct): Promise<void>;
  /** What the person has said to it since. */
  inbox?: string[];
  onEvent?(event: TurnEvent): void;
  signal?: AbortSignal;
}

export interface Outcome extends TurnEnd {
  answer: string;
  verdict?: Verdict;
  /** The files that it wrote with the edit tools. */
  edited: string[];
}

function outcomeOf(entries: readonly Entry[], { status, problem }: TurnEnd): Outcome {
  const reply = entries.findLast((entry) => entry.type === 'reply');
  const verdict = entries.findLast((entry) => entry.type === 'verdict');
  const edited = entries.flatMap((entry) =>
    entry.type === 'change' && !entry.by ? entry.files.map(({ path }) => path) : [],
  );
  return { status, problem, edited, answer: reply ? textOf(reply).trim() : '', verdict };
}

export const addCostOf = (sum: number | null, event: TurnEvent): number | null =>
  addCost(sum, 'costUsd' in event ? event.costUsd : 0);

export class Crew {
  /** Null once a price is unknown. */
  private costUsd: number | null = 0;
  private readonly throttle = new Throttle();
  private readonly turnstile = new Turnstile();

  constructor(private readonly lead: Conduct) {
    // Each turn has its own hour. A limit that the person set is for the whole.
    if (!lead.setup.settings.maxQueryDuration) lead.safeguards.holdClock();
  }

  /** Nobody is asked anything, unless the person lifted even the sandbox. */
  private modeFor({ isReadonly }: Assignment): Mode {
    const mode = this.lead.parts.mode();
    if (isReadonly) return 'readonly';
    return mode === 'ask' || mode === 'auto-edit' ? 'unattended' : mode;
  }

  private hear(event: TurnEvent, { root, onEvent }: Assignment): void {
    const { gate, safeguards, setup } = this.lead;
    this.costUsd = addCostOf(this.costUsd, event);
    safeguards.spentElsewhereUsd += addCostOf(0, event) ?? 0;
    if (event.type === 'change' && root === undefined) {
      const { id: _id, time: _time, ...change } = event;
      gate.log.append(change);
    }
    setup.debug?.event(event);
    onEvent?.(event);
  }

  /** Never rejects. */
  async run(assignment: Assignment): Promise<Outcome> {
    const { lead } = this;
    const { conversationId, prompt, title, root, settings, prepare, inbox = [] } = assignment;
    const alone = new AbortController();
    const overseer = lead.overseer?.ofCrew(conversationId, { inbox, stop: () => alone.abort() });
    const signal = AbortSignal.any([
      lead.signal,
      alone.signal,
      ...(assignment.signal ? [assignment.signal] : []),
    ]);
    const running = overseer?.commands ?? new Map<string, () => void>();
    const workflow: Workflow = async (turn, execute) => {
      await prepare?.(turn);
      return runPipeline(turn, execute);
    };
    try {
      const file = await readConversation(lead.context.root, conversationId);
      const last = file.entries.at(-1);
      // A crash may have come between its end and the record of that.
      if (last?.type === 'end' && isFinished(last.status)) return outcomeOf(file.entries, last);
      const setup = await setupLike(lead.setup.origin, root, { confirmScope: false, ...settings });
      const { ended, endSession } = await startTurn({
        root: root ?? lead.context.root,
        conversationId,
        file,
        setup: { ...setup, throttle: this.throttle },
        text: file.entries.some(({ type }) => type === 'user') ? undefined : prompt,
        agent: lead.agent?.name,
        workflow,
        inbox,
        overseer,
        // The person's buffers and review are of their own files only.
        ...(root === undefined && {
          editor: lead.context.editor?.forSubagent(),
          savedSince: lead.context.savedSince,
          turnstile: this.turnstile,
        }),
        behalf: { of: lead.context.conversationId, title: oneLine(title, LONGEST_TITLE) },
        outerLimit: () => lead.safeguards.reached(),
        startsSession: true,
        skipsUnapproved: lead.context.skipsUnapproved,
        running,
        currentMode: () => this.modeFor(assignment),
        onEvent: (event) => {
          overseer?.hear(event);
          this.hear(event, assignment);
        },
        signal,
      });
      const end = await ended;
      // Nobody is left to use a server that it started.
      for (const stop of running.values()) stop();
      await endSession();
      if (root && hasMcpServers(setup)) (await import('../../mcp/pool.ts')).serversFor(root, []);
      return outcomeOf(file.entries, end);
    } catch (error) {
      return outcomeOf([], endAfter(error, signal));
    }
  }

  /** The answer of the first turn, with what the others cost. `source` is such as "the fleet". */
  report(source: string, text: string): void {
    const { gate, safeguards } = this.lead;
    safeguards.spentElsewhereUsd = 0;
    gate.log.append({ type: 'context', source, stage: 'report', text, costUsd: this.costUsd });
    this.costUsd = 0;
  }
}
