import { summaryOf } from '../config/definitions/definition.ts';
import { inEffect } from '../config/definitions/load.ts';
import { gatherKeys } from '../config/keys.ts';
import { setConfig } from '../config/set.ts';
import { Failure, problemOf } from '../core/failure.ts';
import { listConversations } from '../history/store.ts';
import { reachableModels, routeTo } from '../models/route.ts';
import type { Problem } from '../protocol/problem.ts';
import type { EventBatch, ServerRequests, Status } from '../protocol/rpc.ts';
import { slashCommands } from '../runtime/selection.ts';
import { type Host, loadSetup, type Setup, trustProblem } from '../runtime/setup.ts';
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

async function wholeSetup(host: Host): Promise<Setup> {
  const [setup, { readEverything }] = await Promise.all([
    loadSetup(host),
    import('../runtime/assemble.ts'),
  ]);
  await readEverything(setup);
  return setup;
}

async function statusOf(host: Host): Promise<Status> {
  const inEditor = gatherKeys({ editor: host.keys, env: host.env, config: {}, settings: {} }).found;
  const status: Status = {
    keys: inEditor,
    models: [],
    defaultMode: 'ask',
    agents: [],
    commands: [],
  };
  try {
    const setup = await wholeSetup(host);
    status.agents = inEffect(await setup.definitions('agent')).map(summaryOf);
    status.defaultAgent = setup.settings.defaultAgent;
    status.commands = (await slashCommands(setup)).map(summaryOf);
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
      if (key) return { file: await setConfig(`${provider}Key`, key) };
      const message = 'No such key is stored in VS Code.';
      throw new Failure({ code: 'no-key', message, hint: 'Set one.', remedy: { kind: 'set-key' } });
    },
    async 'oxagen/trust'({ digest }) {
      const setup = await wholeSetup(host);
      // The file may have changed since it was shown.
      if (setup.trust.digest !== digest) return { problem: trustProblem(setup) };
      await setup.trust.approve(false);
    },
    'oxagen/conversations': async () => ({ conversations: await listConversations(requireRoot()) }),
    async 'oxagen/open'({ conversationId }) {
      // Conversations that are neither shown nor running need not stay in memory.
      for (const [id, session] of sessions) {
        if (id === conversationId || session.isRunning) continue;
        sessions.delete(id);
        void session.close();
      }
      if (host.root === undefined) send({ conversationId, reset: true, events: [] });
      else await sessionFor(conversationId).open();
    },
    async 'oxagen/send'(params) {
      await sessionFor(params.conversationId).send(params, () =>
        loadSetup(host, [{ workerModel: params.model }]),
      );
    },
    async 'oxagen/stop'({ conversationId }) {
      await sessions.get(conversationId)?.stop();
    },
    async 'oxagen/setMode'({ conversationId, mode }) {
      const session = sessions.get(conversationId);
      if (session) session.mode = mode;
    },
    async 'oxagen/answer'({ conversationId, callId, ...answer }) {
      sessions.get(conversationId)?.answer(callId, answer);
    },
  };

  async function stopAll(): Promise<void> {
    await Promise.all([...sessions.values()].map((session) => session.close()));
  }
  return { handlers, stopAll };
}
