// The wire between the daemon and a caller: one JSON value a line.
import type { Socket } from 'node:net';

const LONGEST_MESSAGE = 64 * 1024 * 1024;

export function send(socket: Socket, message: object): void {
  if (socket.writable) socket.write(`${JSON.stringify(message)}\n`);
}

/** Not `readline`, which also splits at U+2028 and has no limit. */
export async function* messagesFrom<Message>(socket: Socket): AsyncGenerator<Message, undefined> {
  let unfinished = '';
  for await (const chunk of socket.setEncoding('utf8')) {
    const lines: string[] = chunk.split('\n');
    lines[0] = unfinished + lines[0];
    unfinished = lines.pop() ?? '';
    if (unfinished.length > LONGEST_MESSAGE) throw new Error('A message is too long.');
    for (const line of lines) yield JSON.parse(line);
  }
}
