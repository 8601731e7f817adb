// The `fetch` that providers get. Node's own costs a third more memory and knows no proxy.
import type { Agent, ClientRequest, IncomingMessage } from 'node:http';
import { Failure } from '../core/failure.ts';
import { responseOf } from '../core/http-response.ts';
import type { Environment } from '../core/paths.ts';
import type { ProxySettings } from '../protocol/rpc.ts';
import { trustSystemCertificates } from './certificates.ts';
import { proxyFor } from './proxy.ts';

/** Sees each request as it goes out, and may listen to its response. */
export type Traffic = (outgoing: ClientRequest, url: string, body?: string) => void;

export interface Network {
  env: Environment;
  proxy: ProxySettings;
  /** How long a request may go without receiving a byte. */
  stallMs: number;
  traffic?: Traffic;
  /** False for a service that answers with whole documents. */
  isStream?: boolean;
}

/** A comment or a blank line, or Anthropic's and OpenAI's events. */
const HEARTBEAT = /^(\s|:.*\r?\n|event: \w+\s|data: \{"type": ?"(ping|keepalive)".*\r?\n)*$/;
/** How many stall timeouts a stream of them may last. */
const HEARTBEAT_PATIENCE = 10;

export class StallError extends Error {}

/** A page or a document came in the place of a stream. The message is its start. */
export class NotStreamError extends Error {}

/** Every connection asks this first, so it also settles whose certificates are trusted. */
export async function proxyAgent(target: URL, { env, proxy }: Network): Promise<Agent | undefined> {
  const address = proxyFor(target, env, proxy);
  if ([target, address].some((url) => url && /^(https|wss):$/.test(url.protocol)))
    trustSystemCertificates(proxy.systemCertificates === true);
  if (!address) return undefined;
  if (!/^https?:$/.test(address.protocol)) {
    throw new Failure({
      code: 'settings',
      message: `The proxy at ${address.host} uses ${address.protocol} but only HTTP proxies work.`,
      hint: 'Set HTTPS_PROXY, or http.proxy in VS Code, to an http:// address.',
    });
  }
  const options = {
    keepAlive: true,
    headers: proxy.authorization ? { 'Proxy-Authorization': proxy.authorization } : {},
    rejectUnauthorized: proxy.strictSsl !== false,
  };
  return target.protocol === 'https:'
    ? new (await import('https-proxy-agent')).HttpsProxyAgent(address, options)
    : new (await import('http-proxy-agent')).HttpProxyAgent(address, options);
}

/** A model may think for long with nothing to show, but a proxy also sends these for a dead one. */
function limitHeartbeats(incoming: IncomingMessage, longestMs: number): void {
  let lastNews = Date.now();
  incoming.on('data', (chunk: Buffer) => {
    if (chunk.length > 100 || !HEARTBEAT.test(chunk.toString())) lastNews = Date.now();
    else if (Date.now() - lastNews > longestMs)
      incoming.destroy(new StallError(`only keep-alives came for ${longestMs / 1000} seconds`));
  });
}

function requireStream(incoming: IncomingMessage): void {
  incoming.once('data', (chunk: Buffer) => {
    const start = chunk.toString('utf8', 0, 200).replace(/\s+/g, ' ').trim();
    if (/^[<{]/.test(start)) incoming.destroy(new NotStreamError(start));
  });
}

/** For one endpoint. It follows no redirect, so a key goes only where it was meant to. */
export async function createFetch(baseUrl: string, network: Network): Promise<typeof fetch> {
  const target = new URL(baseUrl);
  const agent = await proxyAgent(target, network);
  const { request } = await (target.protocol === 'https:'
    ? import('node:https')
    : import('node:http'));

  return (url, { method, headers, body, signal } = {}) =>
    new Promise((resolve, reject) => {
      let received: IncomingMessage | undefined;
      const outgoing = request(String(url), {
        method,
        headers: headers as Record<string, string>,
        signal: signal ?? undefined,
        agent,
        ...(agent && network.proxy.strictSsl === false && { rejectUnauthorized: false }),
      });
      const stall = setTimeout(() => {
        const error = new StallError(`nothing came for ${network.stallMs / 1000} seconds`);
        (received ?? outgoing).destroy(error);
        // While a proxy is being reached there is no socket yet, and `destroy` reports nothing.
        reject(error);
      }, network.stallMs).unref();
      signal?.addEventListener('abort', onAbort);
      function onAbort(): void {
        reject(signal?.reason);
      }
      outgoing.on('error', reject).on('close', () => {
        clearTimeout(stall);
        signal?.removeEventListener('abort', onAbort);
      });
      outgoing.on('response', (incoming) => {
        received = incoming;
        stall.refresh();
        incoming.on('data', () => stall.refresh());
        if (network.isStream !== false && incoming.statusCode === 200) {
          requireStream(incoming);
          limitHeartbeats(incoming, network.stallMs * HEARTBEAT_PATIENCE);
        }
        resolve(responseOf(incoming, String(url)));
      });
      network.traffic?.(outgoing, String(url), body as string | undefined);
      outgoing.end(body as string | undefined);
    });
}
