import type { Environment } from '../core/paths.ts';
import { runProgram } from '../workspace/processes/program.ts';
import { findShell } from '../workspace/processes/shell.ts';
import { answerOf, type HookAnswer, unanswered } from './answer.ts';
import { type Hook, matchesSubject } from './hook.ts';
import { type HookSession, type Occasion, ownInput, payloadFor } from './payload.ts';

/** What all the hooks of an occasion said. */
export interface HookOutcome extends Omit<HookAnswer, 'context' | 'notice'> {
  contexts: string[];
  notices: string[];
}

export type RunHooks = (
  occasion: Occasion,
  signal?: AbortSignal,
  /** Whether the call matches a permission rule. */
  meets?: (rule: string) => Promise<boolean>,
) => Promise<HookOutcome>;

function takeIn(outcome: HookOutcome, answer: HookAnswer): void {
  outcome.block ??= answer.block;
  outcome.halt ??= answer.halt;
  outcome.input = answer.input ?? outcome.input;
  outcome.output = answer.output ?? outcome.output;
  if (outcome.permission !== 'ask') outcome.permission = answer.permission ?? outcome.permission;
  if (answer.context) outcome.contexts.push(answer.context);
  if (answer.notice) outcome.notices.push(answer.notice);
}

export function hookRunner(hooks: Hook[], session: HookSession, env: Environment): RunHooks {
  async function run(hook: Hook, occasion: Occasion, signal?: AbortSignal): Promise<HookAnswer> {
    if (hook.hasChanged())
      return unanswered(hook, 'names a script that has changed since it was approved');
    const { command, args, dialect, folder, timeoutMs } = hook;
    const shell = findShell(env);
    const placed = (word: string): string =>
      word.replace(/\$\{CLAUDE_PROJECT_DIR\}/g, () => folder);
    const result = await runProgram({
      argv: args ? [command, ...args].map(placed) : [shell.program, ...shell.argumentsFor(command)],
      cwd: folder,
      env: { ...env, PWD: folder, CLAUDE_PROJECT_DIR: folder, OXAGEN_PROJECT_DIR: folder },
      input: `${JSON.stringify(payloadFor(dialect, occasion, session))}\n`,
      timeoutMs,
      signal,
    });
    const answer = answerOf(hook, result);
    return { ...answer, input: answer.input && ownInput(occasion.call?.tool ?? '', answer.input) };
  }

  return async (occasion, signal, meets) => {
    const { event, subject, call } = occasion;
    const due = new Map<string, Hook>();
    for (const hook of hooks) {
      if (hook.event !== event || (subject !== undefined && !matchesSubject(hook, subject)))
        continue;
      if (hook.condition && !(await meets?.(hook.condition))) continue;
      due.set(JSON.stringify([hook.dialect, hook.command, hook.args, hook.folder]), hook);
    }

    // Oxagen's and Oculus's hooks run in order, and Claude Code's side by side.
    const outcome: HookOutcome = { contexts: [], notices: [] };
    const current = (): Occasion =>
      call && outcome.input ? { ...occasion, call: { ...call, input: outcome.input } } : occasion;
    const all = [...due.values()];
    for (const hook of all.filter(({ dialect }) => dialect !== 'claude')) {
      if (outcome.block === undefined || event === 'PostToolUse')
        takeIn(outcome, await run(hook, current(), signal));
    }
    const together = all.filter(({ dialect }) => dialect === 'claude');
    for (const hook of together.filter(({ isAsync }) => isAsync))
      run(hook, current(), signal).catch(() => {});
    const awaited = together
      .filter(({ isAsync }) => !isAsync)
      .map((hook) => run(hook, current(), signal));
    for (const answer of await Promise.all(awaited)) takeIn(outcome, answer);
    return outcome;
  };
}
