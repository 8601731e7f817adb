// Where plugins meet a turn: its tools, its commands' variables and its requests.
import type { Interceptor } from '../../agent/executor.ts';
import { messageOf } from '../../core/failure.ts';
import { isRecord } from '../../core/text.ts';
import { type Tool, ToolError } from '../../core/tool.ts';
import type { PluginChain } from '../../hooks/plugins/chain.ts';
import { adaptParameters, type Parameters } from '../../mcp/schema/adapt.ts';
import { type Amender, isPlainMessage, messageEdit } from '../../models/amend.ts';
import { TOOL_NAMES } from '../../policy/tool-names.ts';
import type { ToolCall, ToolSpec } from '../../protocol/log.ts';
import { splitSlug } from '../../protocol/model-names.ts';
import type { Setup } from '../setup.ts';

export interface TurnPlugins {
  toolsFor(slug: string): Tool[];
  /** Puts the plugins' tool hooks inside `outer`, so that it judges what they made of a call. */
  around(outer?: Interceptor): Interceptor;
  amenderFor(slug: string, agent?: string): Amender;
  publish(type: string, properties?: object): Promise<void>;
  takeNotices(): string[];
}

const isTextMap = (value: unknown): boolean =>
  isRecord(value) && Object.values(value).every((each) => typeof each === 'string');

function toolsOf({ plugins, notices }: PluginChain, sessionId: string, slug: string): Tool[] {
  const taken = new Set([...Object.keys(TOOL_NAMES), 'find_tools']);
  return plugins.flatMap(({ id: server, tools }) =>
    tools.flatMap(({ id, description = '', parameters, call }): Tool[] => {
      const name = String(id)
        .replace(/[^\w-]/g, '_')
        .slice(0, 64);
      if (taken.has(name) || name.startsWith('mcp__')) {
        notices.push(
          `The tool ${id} of the plugin ${server} is left out, because its name is taken.`,
        );
        return [];
      }
      taken.add(name);
      let adapted: Parameters;
      try {
        adapted = adaptParameters(parameters ?? { type: 'object' }, /^google\/|gemini/i.test(slug));
      } catch (error) {
        notices.push(`The tool ${id} of the plugin ${server} is left out. ${messageOf(error)}`);
        return [];
      }
      const plan: Tool['plan'] = async (input) => ({
        actions: [{ kind: 'mcp', name, input }],
        prepare: async () => ({
          preview: { kind: 'mcp', server, tool: id, input },
          async run({ signal }) {
            const answer = await call({ sessionId, input: adapted.restore(input) }, signal);
            const { output = '' } = isRecord(answer) ? answer : {};
            const text = typeof output === 'string' ? output : JSON.stringify(output);
            return { status: 'ok', text: text || '(no output)' };
          },
        }),
      });
      return [{ name, description, inputSchema: adapted.schema, readOnly: false, plan }];
    }),
  );
}

function interceptorOf(chain: PluginChain, base: object, outer?: Interceptor): Interceptor {
  const contextOf = ({ tool, callId }: ToolCall): object => ({ ...base, toolId: tool, callId });
  return {
    async before(call, actions, signal) {
      const input = await chain
        .pass('tool.before', contextOf(call), call.input, isRecord, signal)
        .catch((error) => {
          signal.throwIfAborted();
          const decision = { verdict: 'deny', cause: 'plugin', reason: messageOf(error) } as const;
          throw new ToolError(`Refused: ${decision.reason}`, 'refused', decision);
        });
      const isSame = JSON.stringify(input) === JSON.stringify(call.input);
      const answer = await outer?.before({ ...call, input }, actions, signal);
      return { ...answer, input: answer?.input ?? (isSame ? undefined : input) };
    },
    async after(call, actions, result, signal) {
      const value = { title: result.summary ?? call.tool, output: result.text };
      const hasOutput = (each: unknown): boolean =>
        isRecord(each) && typeof each.output === 'string';
      const { output } = await chain
        .pass('tool.after', contextOf(call), value, hasOutput, signal)
        .catch((error) => ({
          output: `The call ran, but its result is withheld. ${messageOf(error)}`,
        }));
      const changed = { ...result, text: output || '(no output)' };
      return (await outer?.after(call, actions, changed, signal)) ?? changed;
    },
  };
}

function amenderOf(chain: PluginChain, context: object, { secrets }: Setup): Amender {
  const redefined = new Map<string, ToolSpec | undefined>();
  async function redefine(
    { name, description, inputSchema }: ToolSpec,
    signal: AbortSignal,
  ): Promise<ToolSpec | undefined> {
    if (redefined.has(name)) return redefined.get(name);
    const given = { id: name, description, parameters: inputSchema };
    const isWhole = (each: unknown): boolean =>
      isRecord(each) && typeof each.description === 'string' && isRecord(each.parameters);
    const made = await chain.pass('tool.definition', { toolId: name }, given, isWhole, signal);
    const isSame =
      made.description === description &&
      JSON.stringify(made.parameters) === JSON.stringify(inputSchema);
    redefined.set(
      name,
      isSame ? undefined : { name, description: made.description, inputSchema: made.parameters },
    );
    return redefined.get(name);
  }

  return async ({ messages, tools }, signal) => {
    const headers = await chain.pass<Record<string, string>>(
      'chat.headers',
      context,
      {},
      isTextMap,
      signal,
    );
    secrets.add(
      Object.entries(headers).flatMap(([name, value]) =>
        /auth|key|token|secret/i.test(name) ? value : [],
      ),
    );
    const options = await chain.pass<Record<string, unknown>>(
      'chat.options',
      context,
      {},
      isRecord,
      signal,
    );
    const isList = (each: unknown): boolean => Array.isArray(each) && each.every(isPlainMessage);
    const given = chain.handles('chat.messages') ? messages() : undefined;
    const edit =
      given &&
      messageEdit(given, await chain.pass('chat.messages', context, given, isList, signal));
    const changed = (await Promise.all(tools.map((tool) => redefine(tool, signal)))).filter(
      (tool) => tool !== undefined,
    );
    return { headers, amendment: { options, messages: edit, tools: changed } };
  };
}

export async function turnPlugins(
  chain: PluginChain,
  setup: Setup,
  sessionId: string,
  signal: AbortSignal,
): Promise<TurnPlugins> {
  const directory = setup.folders.at(-1);
  // Rules read `$NAME` in a command from the same variables that it then runs with.
  Object.assign(
    setup.shellEnv,
    await chain.pass('shell.env', { cwd: directory, sessionId }, {}, isTextMap, signal),
  );
  return {
    toolsFor: (slug) => toolsOf(chain, sessionId, slug),
    around: (outer) => interceptorOf(chain, { directory, sessionId }, outer),
    amenderFor(slug, agent = 'build') {
      const { vendor: providerId, name: modelId } = splitSlug(slug);
      return amenderOf(chain, { sessionId, agent, providerId, modelId }, setup);
    },
    publish: (type, properties) => chain.publish(type, { sessionID: sessionId, ...properties }),
    takeNotices: () => chain.notices.splice(0),
  };
}
