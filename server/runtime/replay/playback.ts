// Takes recorded calls through today's gate, in a scratch copy.

import { executeCalls, type Interceptor } from '../../agent/executor.ts';
import type { Definition } from '../../config/definitions/definition.ts';
import type { Log } from '../../core/log.ts';
import { isInside } from '../../core/paths.ts';
import type { Action, Policy } from '../../core/policy.ts';
import type { Tool } from '../../core/tool.ts';
import { SCOPE_TOOL } from '../../protocol/engine.ts';
import { describeCall } from '../../protocol/events.ts';
import { TASK_TOOL } from '../../protocol/fleet.ts';
import type { Entry, ToolCall, ToolResult } from '../../protocol/log.ts';
import type { Mode } from '../../protocol/modes.ts';
import { taskTool } from '../../tools/task.ts';
import { localWorkspace } from '../../workspace/local-workspace.ts';
import { assembleRun, loadRules, type RunContext, type RunParts } from '../assemble.ts';
import type { Selection } from '../definitions/selection.ts';
import { Ledger } from '../ledger.ts';
import type { Setup } from '../setup.ts';
import type { Outcome } from './compare.ts';
import { holdingBack } from './held-back.ts';
import type { Relocation } from './relocation.ts';
import type { RecordedCall } from './script.ts';

export interface Stage {
  /** The setups of the real workspace and of the copy. */
  real: Setup;
  setup: Setup;
  places: Relocation;
  selection: Selection;
  model: string;
  mode: Mode;
  /** The conversation before the turn. */
  earlier: Entry[];
  signal: AbortSignal;
}

export interface Played extends Outcome {
  /** The recorded result stands in for its own. */
  wasHeldBack: boolean;
  changes: Entry[];
}

interface Run {
  parts: RunParts;
  policy: Policy;
  isHeldBack(actions: Action[]): Promise<boolean>;
  seen: Map<string, string>;
}

const WITHOUT_EFFECT = ['find_tools', 'ask_user', SCOPE_TOOL, TASK_TOOL];

export const titleOf = (call: ToolCall): string =>
  Object.values(describeCall(call)).join(' ').trim();

export class Playback {
  readonly entries: Entry[] = [];
  private readonly log: Log = {
    entries: this.entries,
    append: (body) =>
      void this.entries.push({ id: this.entries.length + 1, time: Date.now(), ...body }),
  };
  /** The worker's is under no id. */
  private readonly runs = new Map<string | undefined, Run>();
  private readonly running = new Map<string, () => void>();
  private readonly conversationId = crypto.randomUUID();
  private readonly ledger: Ledger;
  private interceptor: Interceptor | undefined;

  constructor(private readonly stage: Stage) {
    this.ledger = new Ledger({ entries: stage.earlier, all: [] });
    this.ledger.catchUp();
  }

  /** Reads the rules, so the copy's files may change after this. */
  async open(): Promise<RunParts> {
    const { setup, places, selection } = this.stage;
    const seen = [...this.ledger.seen].map(
      ([path, digest]) => [places.pathInCopy(path), digest] as const,
    );
    const parts = await this.addRun(undefined, selection, new Map(seen));
    const { book, workspace, mode } = parts;
    const session = {
      conversationId: this.conversationId,
      root: workspace.root,
      logPath: '',
      mode,
    };
    const hooks =
      setup.settings.hooks &&
      (await import('../hooks.ts')).turnHooks(setup, book, session, () => {});
    this.interceptor = setup.plugins?.around(hooks) ?? hooks;
    return parts;
  }

  close(): void {
    for (const stop of this.running.values()) stop();
    for (const { parts } of this.runs.values()) parts.close();
  }

  private async addRun(
    id: string | undefined,
    selection: Selection,
    seen: Run['seen'],
  ): Promise<RunParts> {
    const { setup, model: slug, mode, signal } = this.stage;
    const context: RunContext = {
      ...selection,
      root: setup.folders.at(-1) ?? '',
      conversationId: this.conversationId,
      parent: this.runs.get(undefined)?.parts,
      standIn: { slug, reply: () => Promise.reject(new Error('A re-run asks no model.')) },
      seen,
      grants: this.ledger.grants,
      isAttended: true,
      // The real workspace has answered for its trust.
      skipsUnapproved: true,
      currentMode: () => mode,
      append: this.log.append,
      notify() {},
      delegate: (agent, _prompt, { callId }) => this.addSubagent(callId, agent),
      signal,
    };
    const parts = await assembleRun(setup, context);
    // No model will be thinking, so there is no idle time in which to prepare a checkpoint.
    parts.workspace.close();
    const policy = await this.withRealPaths(parts, selection);
    this.runs.set(id, { parts, policy, isHeldBack: holdingBack(parts), seen });
    return parts;
  }

  private async addSubagent(
    callId: string,
    agent: Definition,
    command?: Definition,
  ): Promise<ToolResult> {
    await this.addRun(callId, { agent, command, typed: '' }, new Map());
    return { status: 'ok', text: '' };
  }

  /** A rule may name the project by its absolute path, so the call is also judged as if made there. */
  private async withRealPaths(
    { policy, mode }: RunParts,
    { agent, command }: Selection,
  ): Promise<Policy> {
    const { real, places } = this.stage;
    const { book, policyFor } = await loadRules(real, agent, command);
    const there = policyFor(mode, () => [book.granted(this.ledger.grants)]);
    const moved = (actions: Action[]): Action[] =>
      JSON.parse(JSON.stringify(actions), (_key, value) =>
        typeof value === 'string' ? places.inProject(value) : value,
      );
    return {
      ...policy,
      async decide(tool, actions) {
        const [own, theirs] = await Promise.all([
          policy.decide(tool, actions),
          there.decide(tool, moved(actions)),
        ]);
        return own.verdict !== 'deny' && theirs.rule ? theirs : own;
      },
    };
  }

  private async toolFor({ call, isOwn }: RecordedCall, { parts }: Run): Promise<Tool | undefined> {
    const { real, selection } = this.stage;
    if (call.tool.startsWith('mcp__'))
      return (await import('./mcp-stand-ins.ts')).findMcpTool(real, parts, call.tool);
    if (isOwn && call.tool === 'task' && selection.subagent) {
      return taskTool([selection.subagent], (agent, _prompt, { callId }) =>
        this.addSubagent(callId, agent, selection.command),
      );
    }
    return (isOwn ? parts.allTools : parts.tools).find(({ name }) => name === call.tool);
  }

  /** What a call writes stays as it was recorded. Only where it points is moved. */
  private async inCopy(call: ToolCall): Promise<ToolCall> {
    const { real, places } = this.stage;
    const input = { ...call.input };
    if (typeof input.path === 'string') {
      const { path, named = path } = await localWorkspace(real.folders.at(-1) ?? '', {}).resolve(
        input.path,
      );
      input.path = places.pathInCopy(isInside(places.project, named) ? named : path);
    }
    for (const key of call.tool === 'glob' ? ['pattern'] : ['command'])
      if (typeof input[key] === 'string') input[key] = places.textInCopy(input[key]);
    return { ...call, input };
  }

  /** Undefined for a call that there is nothing to try of. */
  async play(recorded: RecordedCall): Promise<Played | undefined> {
    const { setup, places, mode, signal } = this.stage;
    const { call, start, result: then } = recorded;
    this.ledger.grants.push(...recorded.grants);
    const run = this.runs.get(recorded.run);
    if (!run || WITHOUT_EFFECT.includes(call.tool)) return undefined;

    let wasHeldBack = false;
    const guarded = (tool: Tool): Tool => ({
      ...tool,
      async plan(input) {
        const { actions, prepare } = await tool.plan(input);
        const isCutShort = then.status === 'interrupted' && call.tool !== 'task';
        // The index is of the project as it is today.
        wasHeldBack = isCutShort || tool.name === 'code_graph' || (await run.isHeldBack(actions));
        if (start && !wasHeldBack) return { actions, prepare };
        // What never ran, because the person declined it for one, doesn't run now.
        const preview = wasHeldBack && start ? start.preview : (await prepare()).preview;
        return { actions, prepare: async () => ({ preview, run: async () => then }) };
      },
    });
    const tool = await this.toolFor(recorded, run);
    // The person answers as they did then.
    const isAskable =
      start?.decision.verdict === 'ask' || (mode !== 'unattended' && then.status !== 'refused');
    const gate = {
      tools: tool ? [guarded(tool)] : [],
      policy: run.policy,
      interceptor: this.interceptor,
      approve: isAskable ? async () => ({ allow: true }) : undefined,
      running: this.running,
      secrets: setup.secrets,
      log: this.log,
      emit() {},
    };
    const from = this.entries.length;
    await executeCalls([await this.inCopy(call)], gate, signal);
    await run.parts.workspace.settled();
    signal.throwIfAborted();

    const added = this.entries.slice(from);
    const now = added.find((entry) => entry.type === 'tool-result') as ToolResult;
    if (now.saw) run.seen.set(places.pathInCopy(now.saw.path), now.saw.digest);
    const began = added.find((entry) => entry.type === 'tool-start');
    const missing = {
      status: 'refused',
      text: `The tool ${call.tool} is no longer offered.`,
    } as const;
    const isReplayed = began && (wasHeldBack || began.preview.kind === 'task');
    const result = !tool && start ? missing : { ...now, text: places.inProject(now.text) };
    return {
      start: began,
      result: isReplayed ? then : result,
      wasHeldBack: wasHeldBack && began !== undefined,
      changes: added.filter(({ type }) => type === 'change'),
    };
  }
}
