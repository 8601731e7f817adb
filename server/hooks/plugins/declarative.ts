// A plugin of fixed values, and perhaps a command that runs once for each hook (neoism-plugin/1).
import { isRecord, shorten } from '../../core/text.ts';
import { runProgram } from '../../workspace/processes/program.ts';
import type { ServiceLaunch } from '../../workspace/processes/service.ts';
import { LARGEST_ANSWER, type Plugin, type PluginHook } from './plugin.ts';

const PROTOCOL = 'neoism-plugin/1';
const USUAL_TIMEOUT_MS = 10_000;

interface Declaration {
  id: string;
  chatHeaders?: object;
  chatOptions?: object;
  shellEnv?: object;
  timeoutMs?: number;
}

function valueOfAnswer(stdout: string): unknown {
  if (stdout.length >= LARGEST_ANSWER) throw new Error('Its answer is over 4 MB.');
  const answer: unknown = JSON.parse(stdout);
  if (!isRecord(answer) || answer.protocol !== PROTOCOL)
    throw new Error(`Its answer is not ${PROTOCOL}.`);
  if (answer.ok !== true) throw new Error(String(answer.error ?? 'It gave no reason.'));
  return answer.value;
}

export function declarativePlugin(spec: Declaration, launch?: ServiceLaunch): Plugin {
  const fixed: Partial<Record<PluginHook, object>> = {
    'chat.headers': spec.chatHeaders,
    'chat.options': spec.chatOptions,
    'shell.env': spec.shellEnv,
  };

  async function run(
    hook: string,
    context: object,
    value: unknown,
    signal?: AbortSignal,
  ): Promise<unknown> {
    if (!launch) return value;
    const { end, stdout, stderr } = await runProgram({
      ...launch,
      cwd: launch.root,
      input: `${JSON.stringify({ protocol: PROTOCOL, hook, context, value })}\n`,
      timeoutMs: spec.timeoutMs ?? USUAL_TIMEOUT_MS,
      mostCharacters: LARGEST_ANSWER,
      signal,
    });
    if (end === 0) return valueOfAnswer(stdout);
    throw new Error(
      `It ${typeof end === 'number' ? `ended with status ${end}` : end}. ${shorten(stderr, 500)}`.trim(),
    );
  }

  return {
    id: spec.id,
    tools: [],
    handles: (hook) => launch !== undefined || Object.keys(fixed[hook] ?? {}).length > 0,
    invoke: (hook, context, value, signal) =>
      run(hook, context, fixed[hook] ? { ...(value as object), ...fixed[hook] } : value, signal),
    publish: async (event) => void (await run('event', event, null)),
  };
}
