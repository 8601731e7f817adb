// The daemon's end of one connection.
import { timingSafeEqual } from 'node:crypto';
import type { Socket } from 'node:net';
import { Failure, messageOf } from '../core/failure.ts';
import { messagesFrom, send } from '../workspace/daemon/messages.ts';
import type { DaemonRecord } from '../workspace/daemon/record.ts';
import { digestOf } from '../workspace/places.ts';

const HEARTBEAT_MS = 500;
/** A suspended caller must not hold up the others for long. */
const PATIENCE_MS = 5000;

export interface Caller {
  /** Aborts when the connection closes. */
  gone: AbortSignal;
  tell(note: object): void;
  /** One question at a time. Rejects with a `Failure` when the caller is gone or doesn't answer. */
  ask<Answer>(question: object): Promise<Answer>;
}

export type Dispatch = (method: string, input: unknown, caller: Caller) => Promise<unknown>;

interface CallerMessage {
  password?: string;
  method?: string;
  input?: unknown;
  answer?: unknown;
}

const isSame = (one: string, other: string): boolean =>
  timingSafeEqual(Buffer.from(digestOf(one)), Buffer.from(digestOf(other)));

async function converse(socket: Socket, record: DaemonRecord, dispatch: Dispatch): Promise<void> {
  const messages = messagesFrom<CallerMessage>(socket);
  async function next(): Promise<CallerMessage> {
    const timer = setTimeout(() => socket.destroy(), PATIENCE_MS);
    const { value } = await messages.next().catch(() => ({ value: undefined }));
    clearTimeout(timer);
    if (value) return value;
    throw new Failure({ code: 'daemon', message: 'The caller is gone.', hint: 'Try again.' });
  }

  if (!isSame(String((await next()).password), record.password)) return;
  send(socket, { greeting: record.greeting });
  const { method = '', input } = await next();

  const gone = new AbortController();
  const heartbeat = setInterval(send, HEARTBEAT_MS, socket, {});
  socket.once('close', () => gone.abort());
  const caller: Caller = {
    gone: gone.signal,
    tell: (note) => send(socket, { note }),
    async ask<Answer>(question: object) {
      send(socket, { question });
      return (await next()).answer as Answer;
    },
  };
  try {
    send(socket, { done: { result: await dispatch(method, input, caller) } });
  } catch (error) {
    send(socket, { error: messageOf(error) });
  } finally {
    clearInterval(heartbeat);
  }
}

export function serve(socket: Socket, record: DaemonRecord, dispatch: Dispatch): void {
  socket.on('error', () => {});
  converse(socket, record, dispatch).then(
    () => socket.destroySoon(),
    () => socket.destroy(),
  );
}
