// Talks to the built language server as the extension does.
import { fork } from 'node:child_process';
import { EventEmitter, once } from 'node:events';
import { resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import {
  createMessageConnection,
  IPCMessageReader,
  IPCMessageWriter,
} from 'vscode-languageserver/node';
import { afterTest } from './oxagen.ts';

export async function startServer({ root, environment }, editorState = {}) {
  const child = fork(resolve('dist/server.cjs'), ['--node-ipc'], {
    env: environment,
    execArgv: [],
  });
  const connection = createMessageConnection(
    new IPCMessageReader(child),
    new IPCMessageWriter(child),
  );
  afterTest(() => {
    connection.dispose();
    child.kill('SIGKILL');
  });
  const changes = new EventEmitter();
  const batches = [];
  const diagnostics = [];
  let events = [];
  connection.onNotification('oxagen/events', (batch) => {
    batches.push(batch);
    events = batch.reset ? batch.events : [...events, ...batch.events];
    changes.emit('change');
  });
  connection.onNotification('textDocument/publishDiagnostics', (published) => {
    diagnostics.push(published);
    changes.emit('change');
  });
  connection.listen();
  await connection.sendRequest('initialize', {
    processId: null,
    capabilities: {},
    workspaceFolders: root ? [{ uri: pathToFileURL(root).href, name: 'project' }] : null,
    initializationOptions: editorState,
  });

  async function until(find) {
    while (!find()) await once(changes, 'change');
    return find();
  }
  return {
    child,
    connection,
    batches,
    diagnostics,
    until,
    events: () => events,
    /** Every request is about the conversation "chat". */
    ask: (name, params) =>
      connection.sendRequest(`oxagen/${name}`, { conversationId: 'chat', ...params }),
    /** The nth event of a type, counting from 1. */
    next: (type, nth = 1) => until(() => events.filter((event) => event.type === type)[nth - 1]),
  };
}
