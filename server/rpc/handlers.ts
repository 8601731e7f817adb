import { setConfigValue } from '../config/edit.ts';
import { Failure, problemOf } from '../core/failure.ts';
import { listConversations } from '../history/store.ts';
import { reachableModels, routeTo } from '../models/route.ts';
import type { Problem } from '../protocol/problem.ts';
import type { EventBatch, ServerRequests, Status } from '../protocol/rpc.ts';
import { approveSetup, type Host, loadSetup, trustDigest, trustProblem } from '../runtime/setup.ts';
import { Session } from './session.ts';

export type Handlers = {
  [Name in keyof ServerRequests]: (
    params: ServerRequests[Name]['params'],
  ) => Promise<ServerRequests[Name]['result'] | undefined>;
};

const NO_FOLDER: Problem = {
  code: 'no-folder',
  message: 'No folder is open.',
  hint: 'Open the project that Oxagen should work on.',
  remedy: { kind: 'open-folder' },
};

async function statusOf(host: Host): Promise<Status> {
  const status: Status = { keys: [], models: [], defaultMode: 'ask' };
  try {
    const setup = await loadSetup(host);
    status.keys = setup.found;
    status.models = reachableModels(setup.access);
    status.defaultMode = setup.defaultMode;
    status.problem = host.root === undefined ? NO_FOLDER : trustProblem(setup);
    const wanted = setup.settings.workerModel ?? setup.settings.model;
    status.defaultModel = routeTo(wanted, setup.access).slug;
  } catch (error) {
    const problem = problemOf(error);
    // Having no key at all is the first run, which is no problem.
    if (problem.code !== 'no-key' || status.keys.length > 0) status.problem ??= problem;
  }
  return status;
}

export function createHandlers(
  host: Host,
  send: (batch: EventBatch) => void,
): { handlers: Handlers; stopAll(): Promise<void> } {
  const sessions = new Map<string, Session>();

  function requireRoot(): string {
    if (host.root === undefined) throw new Failure(NO_FOLDER);
    return host.root;
  }

  function sessionFor(id: string): Session {
    const session = sessions.get(id) ?? new Session(requireRoot(), id, send);
    sessions.set(id, session);
    return session;
  }

  const handlers: Handlers = {
    async 'oxagen/setEditorState'({ keys, proxy, folderTrusted }) {
      Object.assign(host, { keys, proxy, folderTrusted });
    },
    'oxagen/status': () => statusOf(host),
    async 'oxagen/testKey'({ provider, key }) {
      const [setup, { testKey }] = await Promise.all([
        loadSetup(host),
        import('../runtime/key-test.ts'),
      ]);
      return { problem: await testKey(setup, provider, key?.trim() ?? setup.keys[provider] ?? '') };
    },
    async 'oxagen/shareKey'({ provider }) {
      const key = host.keys[provider];
      if (key) return { file: await setConfigValue(`${provider}Key`, key) };
      const message = 'No such key is stored in VS Code.';
      throw new Failure({ code: 'no-key', message, hint: 'Set one.', remedy: { kind: 'set-key' } });
    },
    async 'oxagen/trust'({ digest }) {
      const setup = await loadSetup(host);
      // The file may have changed since it was shown.
      if (trustDigest(setup) !== digest) return { problem: trustProblem(setup) };
      await approveSetup(setup);
    },
    'oxagen/conversations': async () => ({ conversations: await listConversations(requireRoot()) }),
    async 'oxagen/open'({ conversationId }) {
      // Conversations that are neither shown nor running need not stay in memory.
      for (const [id, session] of sessions) {
        if (id !== conversationId && !session.isRunning) sessions.delete(id);
      }
      if (host.root === undefined) send({ conversationId, reset: true, events: [] });
      else await sessionFor(conversationId).open();
    },
    async 'oxagen/send'(params) {
      await sessionFor(params.conversationId).send(params, async () => {
        const setup = await loadSetup(host, [{ workerModel: params.model }]);
        const problem = trustProblem(setup);
        if (problem) throw new Failure(problem);
        return setup;
      });
    },
    async 'oxagen/stop'({ conversationId }) {
      await sessions.get(conversationId)?.stop();
    },
    async 'oxagen/setMode'({ conversationId, mode }) {
      const session = sessions.get(conversationId);
      if (session) session.mode = mode;
    },
    async 'oxagen/answer'({ conversationId, callId, allow, note }) {
      sessions.get(conversationId)?.answer(callId, { allow, note });
    },
  };

  async function stopAll(): Promise<void> {
    await Promise.all([...sessions.values()].map((session) => session.stop()));
  }
  return { handlers, stopAll };
}
