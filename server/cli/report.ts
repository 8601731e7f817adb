import { oneLine, shorten } from '../core/text.ts';
import { unwrapped } from '../history/nested.ts';
import { describeVerdict, type Verdict } from '../protocol/engine.ts';
import { describeCall, describeSwitch, type TurnEvent } from '../protocol/events.ts';
import { type Entry, type Nested, type ToolCall, type TurnEnd, textOf } from '../protocol/log.ts';
import { isChosenMode } from '../protocol/modes.ts';
import type { Problem } from '../protocol/problem.ts';
import { printJson } from './output.ts';
import { inert, tell } from './terminal.ts';

const TRUST_HINT =
  'Run "oxagen trust" to approve them. For this call alone, add --trust; or --trust-ref ' +
  'origin/main, for those that the ref has too; or --untrusted, to run without them.';

const indented = (text: string): string => text.replace(/^/gm, '    ');

function tellProblem({ message, hint, remedy }: Problem, resume?: string): void {
  tell(`oxagen: ${message}`);
  if (remedy?.kind === 'trust') {
    for (const item of remedy.items) tell(`  ${item}`);
    tell(TRUST_HINT);
    return;
  }
  tell(hint);
  if (remedy?.kind === 'set-price') tell(`  oxagen "/budget price ${remedy.model} INPUT OUTPUT"`);
  if (resume) tell(`The conversation is saved. To go on: oxagen ${resume}`);
}

function verdictLines(verdict: Verdict): string {
  const { status, findings, remainingWork, reasoning, opinions } = verdict;
  // With no verdict, these are the reasoning.
  const silences = status === 'unverified' ? [] : opinions.flatMap(({ problem }) => problem ?? []);
  const items = [...findings, ...remainingWork, ...silences].map((item) => `  - ${item}`);
  return [`${describeVerdict(verdict)}. ${reasoning}`.trim(), ...items].join('\n');
}

/** Turns one turn's events into progress, and then into its answer. */
export class Report {
  /** Set once the conversation is stored. */
  conversationId: string | undefined;
  fleetId: string | undefined;
  /** Progress then includes each call's diff and output. */
  isVerbose: boolean | undefined;
  /** What consensus planning came to. */
  plan: object | undefined;
  private readonly calls = new Map<string, ToolCall>();
  /** The flags that going on would need again. */
  private flags = '';
  /** Said once, before the first command. */
  private sandbox: string | undefined;
  private answer = '';
  private verdict: Verdict | undefined;
  private costUsd: number | null = 0;

  constructor(private readonly isJson: boolean) {}

  add(event: TurnEvent): void {
    if (this.isJson) printJson(event);
    const inner = event.type === 'nested' ? event.entry : event;
    if (inner.type === 'tool-start' && inner.preview.kind === 'command' && this.sandbox) {
      if (!this.isJson) tell(`Sandbox: ${this.sandbox}`);
      this.sandbox = undefined;
    }
    if (event.type === 'turn') {
      this.sandbox = event.sandbox;
      const mode = isChosenMode(event.mode) ? ` --mode ${event.mode}` : '';
      this.flags = `-m ${event.model}${mode}${event.agent ? ` --agent ${JSON.stringify(event.agent)}` : ''}`;
    }
    const cost = 'costUsd' in event ? event.costUsd : 0;
    this.costUsd = cost === null || this.costUsd === null ? null : this.costUsd + (cost ?? 0);
    if (event.type === 'verdict') this.verdict = event;
    if (event.type === 'context' && event.stage === 'report') this.answer = event.text;
    if (event.type === 'call') this.calls.set(event.callId, event);
    if (event.type === 'nested') {
      this.addNested(event);
    } else if (event.type === 'reply') {
      const calls = event.parts.filter((part) => part.type === 'call');
      const text = textOf(event);
      for (const call of calls) this.calls.set(call.callId, call);
      this.answer = calls.length === 0 ? text.trim() : '';
      if (!this.isJson && calls.length > 0 && text.trim()) tell(text.trim());
    } else if (!this.isJson) {
      const line = this.progressLine(event);
      if (line) tell(line);
    }
  }

  private addNested(event: Entry & Nested): void {
    const entry = unwrapped(event);
    if (entry.type === 'reply')
      for (const part of entry.parts) if (part.type === 'call') this.calls.set(part.callId, part);
    if (this.isJson) return;
    const switches = entry.type === 'reply' ? entry.switches?.map(describeSwitch) : undefined;
    for (const line of switches ?? [this.progressLine(entry)])
      if (line) tell(`  [${event.role ?? this.calls.get(event.run)?.input.agent}] ${line}`);
  }

  private progressLine(event: TurnEvent): string | undefined {
    if (event.type === 'notice') return `Note: ${event.text}`;
    if (event.type === 'compacting') return 'Compacting the conversation…';
    if (event.type === 'stage')
      return `${event.stage === 'plan' ? 'Planning' : 'Judging'} with ${event.models.join(', ')}…`;
    if (event.type === 'verdict') return verdictLines(event);
    if (event.type === 'switch') return describeSwitch(event);
    if (event.type === 'retry') {
      const seconds = Math.max(0, Math.ceil((event.at - Date.now()) / 1000));
      return `${event.cause} Retry ${event.attempt} of ${event.of} in ${seconds} s.`;
    }
    const call = 'callId' in event && this.calls.get(event.callId);
    if (!call) return undefined;
    const { verb, subject } = describeCall(call);
    const title = `${verb} ${oneLine(subject, 100)}`;
    // A command or a subagent can take long, so it is announced as well as reported.
    if (event.type === 'tool-start' && ['command', 'task'].includes(event.preview.kind))
      return `> ${title}`;
    if (event.type === 'tool-start' && event.preview.kind === 'diff' && this.isVerbose)
      return `> ${title}\n${indented(event.preview.patch)}`;
    if (event.type !== 'tool-result') return undefined;
    this.calls.delete(call.callId);
    const outcome = event.summary ?? shorten(event.text.split('\n', 1)[0] ?? '', 300);
    const line = `${event.status === 'ok' ? '+' : '!'} ${title}: ${outcome}`;
    return this.isVerbose ? `${line}\n${indented(event.text)}` : line;
  }

  finish({ status, problem }: TurnEnd, text = this.answer): void {
    const { costUsd, conversationId, fleetId, verdict, plan } = this;
    if (this.isJson)
      printJson({
        type: 'result',
        status,
        text,
        costUsd,
        conversationId,
        fleetId,
        problem,
        verdict,
        plan,
      });
    else if (text) process.stdout.write(`${process.stdout.isTTY ? inert(text) : text}\n`);
    if (problem) tellProblem(problem, conversationId && `${this.flags} --resume ${conversationId}`);
  }
}
