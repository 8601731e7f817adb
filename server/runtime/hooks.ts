// Where hooks meet a turn. Without any hooks, none of their code is loaded.
import type { Interceptor } from '../agent/executor.ts';
import { scriptsNamed } from '../config/scripts.ts';
import { displayPath } from '../core/paths.ts';
import type { Action } from '../core/policy.ts';
import { ToolError } from '../core/tool.ts';
import { hooksOf } from '../hooks/hook.ts';
import type { HookSession, Occasion } from '../hooks/payload.ts';
import { type HookOutcome, hookRunner } from '../hooks/runner.ts';
import type { RuleBook } from './access/rules.ts';
import type { Setup } from './setup.ts';

export interface TurnHooks extends Interceptor {
  run(occasion: Occasion, signal?: AbortSignal): Promise<HookOutcome>;
  /** Set once a hook has said that the turn must end. */
  halt?: string;
}

export function turnHooks(
  setup: Setup,
  book: RuleBook,
  session: HookSession,
  notify: (text: string) => void,
): TurnHooks {
  const { project } = book.bounds;
  const hooks = setup.layers.flatMap(({ settings, dialect, file, scope, originOf }) => {
    const folder = file?.place.folder ?? project;
    const source = {
      hooks: settings.hooks,
      dialect,
      folder,
      originOf: (path: (string | number)[]) =>
        `${displayPath(project, file?.path ?? '')}:${originOf(['hooks', ...path]).line}`,
      // Otherwise the agent could get past a guard, or run code unasked, by editing the script.
      watchScripts(command: string) {
        const digests = (): string => JSON.stringify(scriptsNamed(command, folder));
        const approved = digests();
        return () => scope !== 'user' && digests() !== approved;
      },
    };
    return hooksOf(source, (origin, type) =>
      notify(`The hook at ${origin} is of type "${type}". Only commands run.`),
    );
  });
  const runHooks = hookRunner(hooks, session, setup.shellEnv);

  const meeting = (tool: string, actions: Action[]) => async (rule: string) => {
    const sources = [book.single(rule)];
    const policy = book.policy(
      () => sources,
      () => 'bypass',
    );
    return (await policy.decide(tool, actions)).verdict !== 'allow';
  };
  /** What the hooks before a call added, to be told with its result. */
  const added = new Map<string, string[]>();

  async function run(
    occasion: Occasion,
    signal?: AbortSignal,
    actions: Action[] = [],
  ): Promise<HookOutcome> {
    const outcome = await runHooks(
      occasion,
      signal,
      occasion.call && meeting(occasion.call.tool, actions),
    );
    outcome.notices.forEach(notify);
    turn.halt ??= outcome.halt;
    return outcome;
  }

  const turn: TurnHooks = {
    run,
    async before(call, actions, signal) {
      const { block, halt, input, permission, contexts } = await run(
        { event: 'PreToolUse', subject: call.tool, call },
        signal,
        actions,
      );
      const reason = block ?? halt ?? turn.halt;
      if (reason !== undefined) {
        const decision = { verdict: 'deny', cause: 'hook', reason } as const;
        throw new ToolError(`Refused by a hook: ${reason}`, 'refused', decision);
      }
      added.set(call.callId, contexts);
      return { input, permission };
    },
    async after(call, actions, result, signal) {
      const earlier = added.get(call.callId) ?? [];
      added.delete(call.callId);
      // The call has happened, so its result stands even if the turn is stopped now.
      const outcome = await run(
        { event: 'PostToolUse', subject: call.tool, call, result },
        signal,
        actions,
      ).catch(() => undefined);
      const remarks = [
        ...earlier,
        ...(outcome?.contexts ?? []),
        ...(outcome?.block ? [outcome.block] : []),
      ];
      return {
        ...result,
        text: [
          outcome?.output ?? result.text,
          ...remarks.map((remark) => `A hook says: ${remark}`),
        ].join('\n\n'),
      };
    },
  };
  return turn;
}
