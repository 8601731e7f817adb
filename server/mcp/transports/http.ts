import { setMaxListeners } from 'node:events';
import {
  type FetchLike,
  InsufficientScopeError,
  SdkErrorCode,
  SdkHttpError,
  SSEClientTransport,
  SseError,
  StreamableHTTPClientTransport,
  UnauthorizedError,
} from '@modelcontextprotocol/client';
import { oneLine } from '../../core/text.ts';
import { within } from '../../workspace/waiting.ts';
import { bearerFor, noteMissingScope } from '../oauth/bearer.ts';
import { type Remote, SignInNeeded } from '../spec.ts';
import { fetchFor } from './fetch.ts';
import type { Link } from './link.ts';

const LEAVE_MS = 500;

function statusOf(error: unknown): number | undefined {
  if (error instanceof UnauthorizedError) return 401;
  if (error instanceof SseError) return error.code;
  return error instanceof SdkHttpError ? error.status : undefined;
}

export function httpLink(remote: Remote, log: (text: string) => void, prefersSse: boolean): Link {
  const { url, headers, oauth } = remote;
  const plainFetch = fetchFor(remote);
  const fetch: FetchLike = (address, init) => {
    // Every request of a session listens to the one signal.
    if (init?.signal) setMaxListeners(0, init.signal);
    return plainFetch(address, init);
  };
  const options = {
    fetch,
    requestInit: { headers },
    authProvider: oauth && bearerFor(remote, log),
  };

  async function explain(error: unknown): Promise<Error | undefined> {
    if (error instanceof SignInNeeded) return error;
    if (oauth && error instanceof InsufficientScopeError) {
      await noteMissingScope(remote, error);
      return new SignInNeeded(`It wants more access: ${error.requiredScope ?? 'another scope'}.`);
    }
    const status = statusOf(error);
    if (status === 401 && oauth) return new SignInNeeded('It refused the token.');
    if (status === 401) return new Error('It refused the configured credentials (HTTP 401).');
    if (!(error instanceof SdkHttpError)) return undefined;
    const isPlain = error.code === SdkErrorCode.ClientHttpNotImplemented;
    const said = isPlain ? error.message.replace(/^.*?: /, '') : error.message;
    return new Error(`It answered HTTP ${status}. ${oneLine(said, 300)}`);
  }

  if (remote.kind === 'sse' || prefersSse)
    return { transport: new SSEClientTransport(url, options), explain };
  const transport = new StreamableHTTPClientTransport(url, options);
  const takeLeave = () =>
    within(LEAVE_MS, Promise.allSettled([transport.terminateSession()]), undefined);
  return { transport, explain, takeLeave };
}
