// Runs one agent until it is done: the loop, with compaction, limits and stop hooks around it.
import type { Gate } from '../agent/executor.ts';
import { runAgent } from '../agent/loop.ts';
import { presentInstructions } from '../context/instructions.ts';
import { favourMemory } from '../core/thrift.ts';
import type { TurnEnd } from '../protocol/log.ts';
import type { Problem } from '../protocol/problem.ts';
import type { RunParts } from './assemble.ts';
import { Compactor } from './compactor.ts';
import type { TurnHooks } from './hooks.ts';
import type { Ledger } from './ledger.ts';
import { smallModel } from './models/worker.ts';
import { recordTools } from './offered-tools.ts';
import { LoopWatch } from './safeguards/loops.ts';
import { SafeguardReached, type Safeguards } from './safeguards/safeguards.ts';
import type { Setup } from './setup.ts';

/** How often stop hooks may send the agent back to work. */
const MOST_RETURNS = 8;
/** By this step most of what a turn needs is loaded. */
const SETTLED_STEP = 6;

export interface AgentRun {
  setup: Setup;
  parts: RunParts;
  gate: Gate;
  /** Of the agent's own log. */
  ledger: Ledger;
  hooks?: TurnHooks;
  /** What the person says while it runs. */
  inbox?: string[];
  /** Set for a subagent. */
  subagentName?: string;
  /** Of the whole turn. */
  safeguards: Safeguards;
  notify(text: string): void;
  signal: AbortSignal;
}

export const compactorOf = ({
  setup,
  gate,
  parts,
  ledger,
  hooks,
  safeguards,
  notify,
  signal,
}: AgentRun): Compactor =>
  new Compactor({
    ...gate,
    summariser: async () => (await smallModel(setup, notify)) ?? parts.model,
    ledger,
    hooks,
    safeguards,
    signal,
  });

async function addNews({
  setup,
  parts,
  gate: { log },
  ledger,
  notify,
  signal,
}: AgentRun): Promise<void> {
  for (const path of ledger.touched.splice(0)) {
    const found = await parts.guidance.onTouch(path);
    parts.steering?.touch(path, found);
    for (const instructions of found) {
      const text = presentInstructions(instructions);
      if (!ledger.contexts.has(text))
        log.append({ type: 'context', source: instructions.source, text });
    }
  }
  for (const entry of await parts.workspace.news()) log.append(entry);
  if (await parts.moreTools?.refresh(notify, signal)) recordTools(log, parts.tools, ledger.tools);
  parts.guidance.takeNotices().forEach(notify);
  setup.plugins?.takeNotices().forEach(notify);
}

export async function drive(run: AgentRun): Promise<TurnEnd> {
  const { parts, gate, ledger, hooks, safeguards, subagentName, signal } = run;
  const compactor = compactorOf(run);
  const loops = new LoopWatch(gate.log.entries);
  async function beforeRequest(): Promise<Problem | undefined> {
    if (ledger.steps >= SETTLED_STEP) favourMemory();
    await addNews(run);
    for (const text of run.inbox?.splice(0) ?? [])
      gate.log.append({ type: 'context', source: 'you', text: `The user adds: ${text}` });
    if (hooks?.halt !== undefined)
      return { code: 'hook', message: hooks.halt, hint: 'A hook ended the turn.' };
    const { warning, problem } = loops.look();
    if (warning) gate.log.append(warning);
    safeguards.tripped ??= problem;
    const reached = safeguards.reached() ?? parts.stepLimit(ledger.steps);
    if (reached) return reached;
    await compactor.ifNearlyFull().catch((error) => {
      if (!(error instanceof SafeguardReached)) throw error;
    });
    parts.steering?.deliver(gate.log);
    // A summary has its price too.
    return safeguards.reached();
  }

  const event = subagentName === undefined ? 'Stop' : 'SubagentStop';
  for (let returns = 0; ;) {
    const end = await runAgent(
      { ...gate, model: parts.model, system: parts.system, beforeRequest },
      signal,
    );
    if (end.problem?.code === 'too-long' && (await compactor.afterOverflow())) continue;
    if (end.status === 'complete' && run.inbox?.length) continue;
    if (!hooks || end.status !== 'complete') return end;
    const fields = {
      stop_hook_active: returns > 0,
      last_assistant_message: ledger.lastAnswer,
      agent_type: subagentName,
    };
    const { block, halt } = await hooks.run({ event, subject: subagentName, fields }, signal);
    if (block === undefined || halt !== undefined) return end;
    if (returns++ === MOST_RETURNS) {
      const message = `A ${event} hook still objects after ${MOST_RETURNS} more rounds: ${block}`;
      return {
        status: 'incomplete',
        problem: { code: 'hook', message, hint: 'Look at what it asks for.' },
      };
    }
    gate.log.append({
      type: 'context',
      source: `a ${event} hook`,
      text: `A hook says that you are not done: ${block}`,
    });
  }
}
