import type { IncomingMessage } from 'node:http';
import { json, text } from 'node:stream/consumers';

/** As much of a `Response` as the SDKs use, because the real one loads all of undici. */
export function responseOf(incoming: IncomingMessage, url: string): Response {
  const { statusCode: status = 0, statusMessage: statusText = '' } = incoming;
  const headers = Object.entries(incoming.headers).map(([name, value]) => [name, String(value)]);
  const body = new ReadableStream<Uint8Array>({
    start(controller) {
      incoming.on('data', (chunk: Buffer) => controller.enqueue(chunk));
      incoming.on('end', () => controller.close()).on('error', (error) => controller.error(error));
    },
    cancel() {
      incoming.removeAllListeners('data').removeAllListeners('end').destroy();
    },
  });
  return {
    ok: status >= 200 && status < 300,
    status,
    statusText,
    url,
    headers: new Headers(Object.fromEntries(headers)),
    body,
    text: () => text(body),
    json: () => json(body),
  } as Response;
}
