// One call to the daemon, on a connection of its own.
import { connect, type Socket } from 'node:net';
import { join } from 'node:path';
import type { DaemonMessage } from '../../protocol/daemon.ts';
import { messagesFrom, send } from './messages.ts';
import { type DaemonRecord, daemonFolder } from './record.ts';

const LONGEST_SOCKET_PATH = 100;
const SILENCE_MS = 2000;

export interface CallOptions<Note, Question> {
  onNote?(note: Note): void;
  answer?(question: Question): unknown;
  /** The call then keeps no process alive. */
  isInBackground?: boolean;
  /** A daemon that says nothing for this long is given up. A working one speaks twice a second. */
  silenceMs?: number;
}

export class DaemonSilent extends Error {}

function connectTo({ socket }: DaemonRecord): Socket {
  const path = process.platform === 'win32' ? socket : join(daemonFolder(), socket);
  if (Buffer.byteLength(path) <= LONGEST_SOCKET_PATH) return connect(path);
  // The system limits only the path as it is written, and looks it up before `connect` returns.
  const before = process.cwd();
  process.chdir(daemonFolder());
  try {
    return connect(`./${socket}`);
  } finally {
    process.chdir(before);
  }
}

/** Rejects when the daemon is gone, falls silent or fails. The call may then have been carried out. */
export async function callDaemon<Result, Note = never, Question = never>(
  record: DaemonRecord,
  method: string,
  input: object = {},
  { onNote, answer, isInBackground, silenceMs = SILENCE_MS }: CallOptions<Note, Question> = {},
): Promise<Result> {
  const socket = connectTo(record);
  if (isInBackground) socket.unref();
  socket.setTimeout(silenceMs, () => socket.destroy(new DaemonSilent('The daemon is silent.')));
  try {
    send(socket, { password: record.password });
    const messages = messagesFrom<DaemonMessage>(socket);
    // Anyone can take the name of a dead daemon's pipe.
    if ((await messages.next()).value?.greeting !== record.greeting)
      throw new Error('What answered is not the daemon.');
    send(socket, { method, input });
    for await (const { note, question, done, error } of messages) {
      if (done) return done.result as Result;
      if (error !== undefined) throw new Error(error);
      if (note !== undefined) onNote?.(note as Note);
      if (question !== undefined) send(socket, { answer: await answer?.(question as Question) });
    }
    throw new Error('The daemon ended during the call.');
  } finally {
    socket.destroy();
  }
}
