import { setConfig } from '../config/set.ts';
import { Failure, problemOf } from '../core/failure.ts';
import type { ConfigurationRequests } from '../protocol/configuration-requests.ts';
import type { ChatRequests, EventBatch, InFolder, Method, Outcome } from '../protocol/rpc.ts';
import { type Host, loadSetup, trustProblem } from '../runtime/setup.ts';
import { realPath } from '../workspace/real-path.ts';
import { agentHandlers } from './agents/handlers.ts';
import type { Roster } from './agents/roster.ts';
import { COMPOSER_HANDLERS } from './composer-handlers.ts';
import { CONFIGURATION_HANDLERS } from './configuration-handlers.ts';
import { conversationHandlers } from './conversation-handlers.ts';
import { deviceHandlers } from './device-handlers.ts';
import type { EditorBridge } from './editor/bridge.ts';
import { SavedFiles } from './editor/saved-files.ts';
import { hostIn, problemIn, requireRoot } from './folders.ts';
import { graphHandlers } from './graph-handlers.ts';
import { LOCAL_SERVER_HANDLERS } from './local-server-handlers.ts';
import { closeMcpServers, MCP_HANDLERS } from './mcp-handlers.ts';
import { replayHandlers } from './replay-handlers.ts';
import { Session } from './session.ts';
import { statusOf, wholeSetup } from './status.ts';
import { steeringHandlers } from './steering-handlers.ts';

/** Each handler gets the host of the folder that its request names. */
export type HandlersOf<Requests extends Record<keyof Requests, Method<unknown, unknown>>> = {
  [Name in keyof Requests]: (
    params: Requests[Name]['params'],
    host: Host,
  ) => Promise<Requests[Name]['result'] | undefined>;
};

type Handler = (params: InFolder | undefined) => Promise<Outcome>;

/** Runs a handler in its request's folder, and words its problem from there. */
function inFolder(
  window: Host,
  handle: (params: never, host: Host) => Promise<Outcome | undefined>,
): Handler {
  return async (params = {}) => {
    const host = hostIn(window, params);
    const outcome = await handle(params as never, host).catch((error) => ({
      problem: problemOf(error),
    }));
    if (!outcome?.problem) return outcome ?? {};
    return { ...outcome, problem: problemIn(host.root, outcome.problem) };
  };
}

/** `window` is the editor's state, with its first folder as the root. */
export function createHandlers(
  window: Host,
  send: (batch: EventBatch) => void,
  bridge: EditorBridge,
  onDownload: Parameters<typeof deviceHandlers>[0],
  onGraphWork: Parameters<typeof graphHandlers>[0],
  roster: Roster,
): { handlers: Record<string, Handler>; stopAll(): Promise<void> } {
  const sessions = new Map<string, Session>();
  const saved = new SavedFiles();

  function sessionFor(id: string, host: Host): Session {
    const root = requireRoot(host);
    const known = sessions.get(id);
    // Before its first message, a conversation can move to another folder.
    if (known && (known.root === root || known.isRunning)) return known;
    void known?.close();
    const session = new Session(root, id, send, roster);
    sessions.set(id, session);
    return session;
  }

  const all: HandlersOf<ChatRequests & ConfigurationRequests> = {
    ...CONFIGURATION_HANDLERS,
    async 'oxagen/setEditorState'({ keys, proxy, folderTrusted }) {
      Object.assign(window, { keys, proxy, folderTrusted, isRestricted: folderTrusted === false });
    },
    'oxagen/status': (_params, host) => statusOf(host),
    async 'oxagen/testKey'({ provider, key }, host) {
      const [setup, { testKey }] = await Promise.all([
        loadSetup(host),
        import('../runtime/models/key-test.ts'),
      ]);
      return { problem: await testKey(setup, provider, key?.trim() ?? setup.keys[provider] ?? '') };
    },
    async 'oxagen/shareKey'({ provider }, { keys }) {
      const key = keys[provider];
      if (key) return { file: await setConfig(`${provider}Key`, key) };
      const message = 'No such key is stored in VS Code.';
      throw new Failure({ code: 'no-key', message, hint: 'Set one.', remedy: { kind: 'set-key' } });
    },
    async 'oxagen/trust'({ digest }, host) {
      const setup = await wholeSetup(host);
      // The file may have changed since it was shown.
      if (setup.trust.digest !== digest) return { problem: trustProblem(setup) };
      await setup.trust.approve(false);
    },
    async 'oxagen/open'({ conversationId }, host) {
      // Conversations that are neither shown nor running need not stay in memory.
      for (const [id, session] of sessions) {
        if (id === conversationId || !session.isAtRest) continue;
        sessions.delete(id);
        void session.close();
      }
      if (host.root === undefined) send({ conversationId, reset: true, events: [] });
      else await sessionFor(conversationId, host).open();
    },
    async 'oxagen/send'(params, host) {
      const surroundings = {
        editor: bridge.forTurn(requireRoot(host), params.conversationId),
        savedSince: saved.since,
        skipsUnapproved: host.isRestricted,
      };
      await sessionFor(params.conversationId, host).send(params, surroundings, () =>
        loadSetup(host, [{ workerModel: params.model, effort: params.effort }]),
      );
    },
    async 'oxagen/findPaths'({ query, changedAt }, host) {
      const { findPaths } = await import('../workspace/file-finder.ts');
      return { paths: await findPaths(requireRoot(host), query, changedAt) };
    },
    async 'oxagen/saved'({ path }) {
      saved.note(await realPath(path));
    },
    async 'oxagen/stopCommand'({ conversationId, callId }) {
      sessions.get(conversationId)?.commands.get(callId)?.();
    },
    async 'oxagen/stop'({ conversationId }) {
      if (!roster.stopCrew(conversationId)) await sessions.get(conversationId)?.stop();
    },
    async 'oxagen/setMode'({ conversationId, mode }) {
      const session = sessions.get(conversationId);
      if (session) session.mode = mode;
    },
    async 'oxagen/answer'({ conversationId, callId, ...answer }) {
      // The question stays open, so that a mistyped rule can be put right.
      const mistyped = answer.rules && (await firstNonRule(answer.rules));
      if (mistyped !== undefined) {
        const hint = 'Write it as Tool or Tool(pattern), such as Bash(npm test *).';
        throw new Failure({ code: 'usage', message: `"${mistyped}" is not a rule.`, hint });
      }
      sessions.get(conversationId)?.answer(callId, answer);
    },
  };

  async function stopAll(): Promise<void> {
    await Promise.all([...sessions.values()].map((session) => session.close()));
    await Promise.all([bridge.close(), closeMcpServers()]);
  }
  const handlers = Object.entries({
    ...all,
    ...agentHandlers(window, roster),
    ...COMPOSER_HANDLERS,
    ...LOCAL_SERVER_HANDLERS,
    ...deviceHandlers(onDownload),
    ...graphHandlers(onGraphWork),
    ...MCP_HANDLERS,
    ...conversationHandlers(sessions, bridge),
    ...replayHandlers(window, sessions, bridge),
    ...steeringHandlers(bridge.editor),
  }).map(([name, handle]) => [name, inFolder(window, handle)]);
  return { handlers: Object.fromEntries(handlers), stopAll };
}

async function firstNonRule(texts: string[]): Promise<string | undefined> {
  const { splitRule } = await import('../policy/rule.ts');
  return texts.find((text) => !splitRule(text.trim()));
}
