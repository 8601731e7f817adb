// Tries the rules on the calls in a workspace's conversations. None of them is run again.
import { stat } from 'node:fs/promises';
import { setImmediate } from 'node:timers/promises';
import type { Action } from '../../core/policy.ts';
import { shorten } from '../../core/text.ts';
import { LogFile } from '../../history/log-file.ts';
import { conversationsByAge, logPath } from '../../history/store.ts';
import type { Rule } from '../../policy/rule.ts';
import type { RuleSource } from '../../policy/sources.ts';
import { describeCall } from '../../protocol/events.ts';
import { builtInTools } from '../../tools/built-in.ts';
import { localWorkspace } from '../../workspace/local-workspace.ts';
import { remembered } from '../project.ts';
import type { Rules } from './written.ts';

const MOST_CALLS = 5000;
const MOST_BYTES = 64 * 1024 * 1024;
const LONGEST_TRIAL_MS = 10_000;

export interface ListedCall {
  conversationId: string;
  time: number;
  verb: string;
  subject: string;
}

interface RecordedCall {
  listed: ListedCall;
  tool: string;
  actions: Action[];
}

export interface Trial {
  /** Newest first. */
  decided: Map<Rule, ListedCall[]>;
  tried: number;
  /** False when there are older calls that were not tried. */
  isComplete: boolean;
}

async function callsIn(root: string, conversationId: string): Promise<RecordedCall[]> {
  const tools = builtInTools({
    workspace: localWorkspace(root, {}),
    seen: new Map(),
    proxyAgentFor: async () => undefined,
  });
  const log = new LogFile(logPath(root, conversationId));
  // A log of a newer format has no calls that this version can read.
  await log.catchUp().catch(() => {});
  const calls: RecordedCall[] = [];
  for (const entry of log.entries.slice(-3 * MOST_CALLS)) {
    for (const part of entry.type === 'reply' ? entry.parts : [entry]) {
      if (part.type !== 'call') continue;
      const tool = tools.find(({ name }) => name === part.tool);
      // A call with unusable arguments never reached the rules.
      const plan = await (async () => tool?.plan(part.input))().catch(() => undefined);
      if (!plan) continue;
      const { verb, subject } = describeCall(part);
      const listed = { conversationId, time: entry.time, verb, subject: shorten(subject, 300) };
      calls.push({ listed, tool: part.tool, actions: plan.actions });
    }
  }
  return calls.reverse();
}

/** Reads a conversation again only when it has changed. */
export class CallHistory {
  private known = new Map<string, { time: number; calls: Promise<RecordedCall[]> }>();

  /** `root` is the workspace's real path. */
  constructor(private readonly root: string) {}

  private async latest(): Promise<{ calls: RecordedCall[]; isComplete: boolean }> {
    const conversations = await conversationsByAge(this.root);
    const kept: typeof this.known = new Map();
    const calls: RecordedCall[] = [];
    let bytes = 0;
    for (const { id, time } of conversations) {
      if (calls.length >= MOST_CALLS || bytes > MOST_BYTES) break;
      bytes += (await stat(logPath(this.root, id))).size;
      const earlier = this.known.get(id);
      const entry = earlier?.time === time ? earlier : { time, calls: callsIn(this.root, id) };
      kept.set(id, entry);
      calls.push(...(await entry.calls));
    }
    this.known = kept;
    const isComplete = kept.size === conversations.length && calls.length <= MOST_CALLS;
    calls.sort((a, b) => b.listed.time - a.listed.time);
    return { calls: calls.slice(0, MOST_CALLS), isComplete };
  }

  /** A call counts for each rule that gave the verdict on it or on a part of it. */
  async tryRules({ book, sources }: Rules, signal: AbortSignal): Promise<Trial> {
    const heard = new Set<Rule>();
    const overheard = sources.map(
      (source): RuleSource => ({
        ...source,
        opinionsOn(act) {
          const opinions = source.opinionsOn(act);
          for (const { rule, isDoubtful } of opinions) {
            if (!isDoubtful || rule.effect !== 'allow') heard.add(rule);
          }
          return opinions;
        },
      }),
    );
    const policy = book.policy(
      () => overheard,
      () => 'ask',
    );
    async function decidersOf({ tool, actions }: RecordedCall): Promise<Rule[]> {
      // Each call gives way to typing.
      await setImmediate();
      heard.clear();
      const { verdict, rule: text, file } = await policy.decide(tool, actions);
      return [...heard].filter(
        (rule) =>
          text !== undefined &&
          (rule.effect === verdict || (rule.text === text && rule.file === file)),
      );
    }

    const { calls, isComplete } = await this.latest();
    const deadline = Date.now() + LONGEST_TRIAL_MS;
    const outcomes = new Map<string, Rule[]>();
    const decided: Trial['decided'] = new Map();
    for (const [tried, call] of calls.entries()) {
      if (signal.aborted || Date.now() > deadline) return { decided, tried, isComplete: false };
      const key = JSON.stringify([call.tool, call.actions]);
      const deciders = outcomes.get(key) ?? (await decidersOf(call));
      outcomes.set(key, deciders);
      for (const rule of deciders) remembered(decided, rule, () => []).push(call.listed);
    }
    return { decided, tried: calls.length, isComplete };
  }
}
