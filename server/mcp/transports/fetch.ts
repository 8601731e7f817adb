// The `fetch` that the SDK gets. Node's own knows no proxy, and loads all of undici.
import { request as plainRequest } from 'node:http';
import { request as secureRequest } from 'node:https';
import type { FetchLike } from '@modelcontextprotocol/client';
import { responseOf } from '../../core/http-response.ts';
import type { Remote } from '../spec.ts';

/** It follows no redirect. The SDK follows those that stay within the origin. */
export function fetchFor({ routeTo }: Remote): FetchLike {
  const routes = new Map<string, ReturnType<typeof routeTo>>();
  return async (address, { method, headers, body, signal } = {}) => {
    const url = new URL(address);
    const route = routes.get(url.origin) ?? routeTo(url);
    routes.set(url.origin, route);
    const options = {
      ...(await route),
      method,
      headers: { 'user-agent': 'oxagen', ...Object.fromEntries(new Headers(headers).entries()) },
    };
    signal?.throwIfAborted();
    return new Promise((resolve, reject) => {
      const outgoing = (url.protocol === 'https:' ? secureRequest : plainRequest)(url, options);
      // While a proxy is being reached there is no socket yet, and `destroy` reports nothing.
      const abort = (): void => {
        outgoing.destroy();
        reject(signal?.reason);
      };
      signal?.addEventListener('abort', abort);
      outgoing
        .on('close', () => signal?.removeEventListener('abort', abort))
        .on('response', (incoming) => resolve(responseOf(incoming, url.href)))
        .on('error', (error: NodeJS.ErrnoException) =>
          reject(new Error(`${url.host} could not be reached: ${error.message || error.code}`)),
        )
        .end(body ? String(body) : undefined);
    });
  };
}
