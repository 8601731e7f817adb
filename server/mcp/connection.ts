// One session with a server, on the official SDK.
import { basename } from 'node:path';
import { pathToFileURL } from 'node:url';
import {
  type CallToolResult,
  Client,
  type GetPromptResult,
  ProtocolError,
  type ReadResourceResult,
  type RequestOptions,
  SdkHttpError,
  SseError,
  type Tool,
} from '@modelcontextprotocol/client';
import { version } from '../../package.json';
import { messageOf } from '../core/failure.ts';
import { isRecord, shorten } from '../core/text.ts';
import type { CallContext } from '../core/tool.ts';
import type { McpResource } from '../protocol/mcp-requests.ts';
import { unlessAborted } from '../workspace/waiting.ts';
import type { Catalog, ListedTool } from './catalog.ts';
import { readCatalog, readResources } from './listing.ts';
import { Requests } from './requests.ts';
import { type ServerSpec, SessionLost, SignInNeeded } from './spec.ts';
import { type Link, linkTo } from './transports/link.ts';

const PROBE_MS = 10_000;
const LONGEST_REASON = 1500;
/** JSON-RPC's code for an unknown method, and MCP's for an unsupported revision. */
const NO_HANDSHAKE = [-32601, -32022];

export interface ConnectionEvents {
  log(text: string): void;
  onListChanged(): void;
  onResourcesChanged(): void;
  /** It had been working. */
  onLost(reason: string): void;
}

const httpStatusOf = (error: unknown): number => (error instanceof SdkHttpError ? error.status : 0);

export class Connection {
  private readonly requests: Requests;
  private client: Client;
  private link: Link | undefined;
  private isOpen = false;
  private isListStale = false;
  private isProbing = false;
  private lostBecause: string | undefined;

  constructor(
    private readonly spec: ServerSpec,
    private readonly events: ConnectionEvents,
  ) {
    this.requests = new Requests(spec.name, spec.callTimeoutMs);
    this.client = this.newClient();
  }

  async open(stop: AbortSignal): Promise<Catalog> {
    const { startTimeoutMs } = this.spec;
    const timeout = AbortSignal.timeout(startTimeoutMs);
    const signal = AbortSignal.any([stop, timeout]);
    try {
      await this.negotiate(signal);
      let catalog = await this.catalog(signal);
      // Many servers add tools right after the handshake.
      if (this.isListStale) catalog = await this.catalog(signal);
      this.isOpen = true;
      return catalog;
    } catch (error) {
      if (timeout.aborted) {
        const said = this.link?.lastWords?.() ?? '';
        throw new Error(`It did not answer within ${startTimeoutMs / 1000} s.${said}`);
      }
      throw await this.explained(error);
    }
  }

  async close(): Promise<void> {
    const wasOpen = this.isOpen;
    this.isOpen = false;
    if (wasOpen) await this.link?.takeLeave?.();
    await this.link?.transport.close();
  }

  /** Undefined when the lists have been read since they last changed. */
  async changedCatalog(): Promise<Catalog | undefined> {
    return this.isListStale ? this.catalog() : undefined;
  }

  listResources(): Promise<McpResource[]> {
    return this.request({}, (options) => readResources(this.client, this.spec, options));
  }

  callTool(tool: ListedTool, input: object, context: CallContext): Promise<CallToolResult> {
    const { name, inputSchema } = tool;
    // With no output schema the SDK checks no result, which only a model will read.
    const toolDefinition = { name, inputSchema: isRecord(inputSchema) ? inputSchema : {} } as Tool;
    return this.request(context, (options) =>
      this.client.callTool({ name, arguments: { ...input } }, { ...options, toolDefinition }),
    );
  }

  getPrompt(name: string, given: object, signal: AbortSignal): Promise<GetPromptResult> {
    return this.request({ signal }, (options) =>
      this.client.getPrompt({ name, arguments: { ...given } }, options),
    );
  }

  readResource(uri: string, signal: AbortSignal): Promise<ReadResourceResult> {
    return this.request({ signal }, (options) => this.client.readResource({ uri }, options));
  }

  private catalog(signal?: AbortSignal): Promise<Catalog> {
    this.isListStale = false;
    const options = { signal, timeout: this.spec.startTimeoutMs };
    return readCatalog(this.client, this.spec, options, this.events.log);
  }

  private async request<Result>(
    context: Partial<CallContext>,
    send: (options: RequestOptions) => Promise<Result>,
  ): Promise<Result> {
    try {
      return await this.requests.run(context, send);
    } catch (error) {
      const subject = `The MCP server "${this.spec.name}"`;
      // The protocol says 404, and many servers say 400.
      if (this.link?.transport.sessionId && [400, 404].includes(httpStatusOf(error))) {
        this.lose('It had ended the session.');
        throw new SessionLost(`${subject} refused the request: ${messageOf(error)}`);
      }
      const cause = await this.explained(error);
      if (cause instanceof SignInNeeded) throw cause;
      if (!this.isOpen) {
        const advice = 'The call may or may not have taken effect, and was not repeated.';
        throw new Error(`${subject} stopped. ${this.lostBecause ?? ''} ${advice}`);
      }
      throw new Error(`${subject} failed: ${cause.message}`);
    }
  }

  private async explained(error: unknown): Promise<Error> {
    const known = await this.link?.explain?.(error);
    return known ?? new Error(shorten(messageOf(error), LONGEST_REASON));
  }

  /** Most servers want the handshake. One that refuses it may be newer, or speak only SSE. */
  private async negotiate(signal: AbortSignal): Promise<void> {
    try {
      return await this.attach(signal);
    } catch (error) {
      const status = httpStatusOf(error);
      const isNewer = error instanceof ProtocolError && NO_HANDSHAKE.includes(error.code);
      const mayBeSse = this.spec.endpoint.kind === 'either' && [400, 404, 405].includes(status);
      const others = [
        ...(isNewer || status === 400 ? (['discovery'] as const) : []),
        ...(mayBeSse ? (['sse'] as const) : []),
      ];
      for (const way of others) {
        try {
          return await this.attach(signal, way);
        } catch (later) {
          if (later instanceof SignInNeeded) throw later;
        }
      }
      throw error;
    }
  }

  private async attach(signal: AbortSignal, way?: 'discovery' | 'sse'): Promise<void> {
    await this.link?.transport.close();
    this.link = await linkTo(this.spec, this.events.log, way === 'sse');
    signal.throwIfAborted();
    if (way) this.client = this.newClient();
    if (way === 'discovery') this.client.setVersionNegotiation({ mode: 'auto' });
    const options = { signal, timeout: this.spec.startTimeoutMs };
    await unlessAborted(this.client.connect(this.link.transport, options), signal);
  }

  private newClient(): Client {
    const { events, spec } = this;
    const watching = (onChanged: () => void) => ({ autoRefresh: false, debounceMs: 0, onChanged });
    const lists = watching(() => {
      if (this.isListStale) return;
      this.isListStale = true;
      events.onListChanged();
    });
    const client = new Client(
      { name: 'oxagen', title: 'Oxagen', version },
      {
        capabilities: { roots: {}, elicitation: { form: { applyDefaults: true }, url: {} } },
        listChanged: {
          tools: lists,
          prompts: lists,
          resources: watching(events.onResourcesChanged),
        },
        logger: { warn: (text) => events.log(`${text}\n`) },
      },
    );
    client.setRequestHandler('roots/list', () => ({
      roots: spec.roots.map((root) => ({ uri: pathToFileURL(root).href, name: basename(root) })),
    }));
    client.setRequestHandler('elicitation/create', ({ params }) => this.requests.elicit(params));
    client.setNotificationHandler('notifications/message', ({ params: { level, data } }) =>
      events.log(`${level}: ${typeof data === 'string' ? data : JSON.stringify(data)}\n`),
    );
    client.onclose = () => this.lose(this.link?.ending?.() ?? 'It closed the connection.');
    client.onerror = (error) => void this.checkAfter(error);
    return client;
  }

  /** Over HTTP nothing says that a server has died, so a broken stream is followed up. */
  private async checkAfter(error: Error): Promise<void> {
    if (!this.isOpen || this.isProbing) return;
    this.events.log(`${shorten(error.message, LONGEST_REASON)}\n`);
    // An SSE stream that came back would belong to a new session.
    if (error instanceof SseError) return this.lose(error.message);
    if (!/^(SSE stream disconnected|Failed to reconnect)/.test(error.message)) return;
    this.isProbing = true;
    const isModern = this.client.getProtocolEra() === 'modern';
    try {
      await this.client[isModern ? 'discover' : 'ping']({ timeout: PROBE_MS });
    } catch (failure) {
      if (!(failure instanceof ProtocolError)) this.lose(messageOf(failure));
    } finally {
      this.isProbing = false;
    }
  }

  private lose(reason: string): void {
    if (!this.isOpen) return;
    this.isOpen = false;
    this.lostBecause = reason;
    this.events.onLost(reason);
  }
}
