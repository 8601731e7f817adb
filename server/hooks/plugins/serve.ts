// A plugin that is a process of its own, and speaks one JSON object a line (neoism-plugin/2).
import { randomUUID } from 'node:crypto';
import { createInterface } from 'node:readline';
import { messageOf } from '../../core/failure.ts';
import { isRecord } from '../../core/text.ts';
import { kept, Service, type ServiceLaunch } from '../../workspace/processes/service.ts';
import { unlessAborted, within } from '../../workspace/waiting.ts';
import type { Plugin, PluginTool } from './plugin.ts';

const PROTOCOL = 'neoism-plugin/2';
const START_MS = 8000;
const USUAL_TIMEOUT_MS = 60_000;
const FAREWELL_MS = 1500;

interface Launch extends ServiceLaunch {
  id: string;
  workspace: string;
  config: object;
  /** Changes with the plugin's code, so that an old process is not kept. */
  revision?: string;
}

interface Declaration {
  protocol?: string;
  tools?: PluginTool[];
  hooks?: string[];
  eventNamespaces?: string[];
  services?: Record<string, unknown[]>;
  routes?: unknown[];
}

type Frame = Record<string, unknown>;

function frameOf(line: string): Frame | undefined {
  try {
    const frame: unknown = JSON.parse(line);
    return isRecord(frame) ? frame : undefined;
  } catch {
    // A stray line of logging.
    return undefined;
  }
}

class PluginProcess extends Service {
  readonly declared: Promise<Declaration>;
  private readonly waiting = new Map<unknown, (answer: Frame) => void>();
  private lastId = 0;

  constructor({ id: pluginId, workspace, config, env, ...launch }: Launch) {
    const instanceId = randomUUID();
    const own = {
      NEOISM_PLUGIN_ID: pluginId,
      NEOISM_PLUGIN_PROTOCOL: PROTOCOL,
      NEOISM_PLUGIN_INSTANCE_ID: instanceId,
      NEOISM_WORKSPACE_DIR: workspace,
    };
    super({ ...launch, env: { ...env, ...own } });
    createInterface({ input: this.stdout }).on('line', (line) => this.receive(frameOf(line)));
    this.declared = this.initialize({
      protocol: PROTOCOL,
      pluginId,
      instanceId,
      directory: workspace,
      config,
    });
    // It may have events still to handle when a one-shot run ends.
    const farewell = (): void => {
      this.send({ method: 'shutdown', params: {} });
      this.stdin.end();
      void within(FAREWELL_MS, this.ended, undefined);
    };
    process.once('beforeExit', farewell);
    void this.ended.then(() => process.off('beforeExit', farewell));
  }

  private async initialize(params: object): Promise<Declaration> {
    try {
      const declared = (await this.request('initialize', params, START_MS)) as Declaration | null;
      if (declared?.protocol === PROTOCOL) return declared;
      throw new Error(`It does not speak ${PROTOCOL}.`);
    } catch (error) {
      this.giveUp(messageOf(error));
      throw error;
    }
  }

  private receive(frame?: Frame): void {
    if (frame?.method === undefined) this.waiting.get(frame?.id)?.(frame ?? {});
    else this.send({ id: frame.id, error: `Oxagen does not offer ${frame.method}.` });
  }

  send(frame: object): void {
    this.stdin.write(`${JSON.stringify(frame)}\n`);
  }

  async request(
    method: string,
    params: object,
    ms: number,
    signal?: AbortSignal,
  ): Promise<unknown> {
    const id = ++this.lastId;
    const answered = new Promise<Frame>((resolve) => this.waiting.set(id, resolve));
    this.send({ id, method, params });
    let answer: Frame | undefined;
    try {
      const outcome = Promise.race([answered, this.ended]);
      answer = await within(ms, unlessAborted(outcome, signal), undefined);
    } finally {
      this.waiting.delete(id);
      if (!answer) this.send({ method: '$/cancel', params: { id } });
    }
    if (!answer) throw new Error(this.failure ?? `It did not answer within ${ms / 1000} seconds.`);
    if (answer.error != null) throw new Error(String(answer.error));
    return answer.result;
  }
}

export async function servePlugin(
  launch: Launch,
  notify: (text: string) => void,
  timeoutMs = USUAL_TIMEOUT_MS,
): Promise<Plugin> {
  const { id, workspace: directory } = launch;
  const {
    tools = [],
    hooks = [],
    eventNamespaces = [],
    services = {},
    routes = [],
  } = await kept(PluginProcess, launch).declared;
  if ([routes, ...Object.values(services)].some((declared) => declared.length > 0))
    notify(
      `The plugin ${id} has services or routes. Oxagen uses only its tools, hooks and events.`,
    );
  /** One that has crashed since is started again. */
  async function request(method: string, params: object, signal?: AbortSignal): Promise<unknown> {
    const running = kept(PluginProcess, launch);
    await running.declared;
    return running.request(method, params, timeoutMs, signal);
  }
  return {
    id,
    tools: tools.map((tool) => ({
      ...tool,
      call: (params, signal) =>
        request('tool.invoke', { tool: tool.id, directory, ...params }, signal),
    })),
    handles: (hook) => hooks.includes(hook),
    invoke: (hook, context, value, signal) =>
      request('hook.invoke', { hook, context, value }, signal),
    async publish(event) {
      if (!eventNamespaces.some((start) => event.type.startsWith(start))) return;
      const running = kept(PluginProcess, launch);
      await running.declared;
      running.send({ method: 'event', params: event });
    },
  };
}
