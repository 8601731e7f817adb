// What a provider said when it failed, from whichever shape its server and its client gave that.

import { millisecondsOf } from '../core/duration.ts';
import { isRecord, shorten } from '../core/text.ts';

type Link = Record<string, unknown>;

export interface ErrorReport {
  /** The innermost error. Providers wrap errors, some of them twice. */
  root?: Link;
  /** Absent when no server answered with one. */
  status?: number;
  /** One line, for a person. */
  said: string;
  /** All that the server sent, with its codes. */
  whole: string;
  /** How long it asked us to wait. */
  retryAfterMs?: number;
}

export function chainOf(error: unknown): Link[] {
  const chain: Link[] = [];
  for (let link = error; isRecord(link) && chain.length < 8; link = link.cause) chain.push(link);
  return chain;
}

function parsed(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** Each client reads only its vendor's shape, and else gives "Bad Request". Other servers have these. */
function messageIn(value: unknown, depth = 0): string | undefined {
  if (depth > 8) return undefined;
  if (typeof value === 'string') return messageIn(parsed(value), depth + 1) || value;
  if (Array.isArray(value)) return messageIn(value[0], depth + 1);
  if (!isRecord(value)) return undefined;
  // OpenRouter says "Provider returned error", and passes the real one on in `metadata.raw`.
  const passedOn = isRecord(value.metadata) ? value.metadata.raw : undefined;
  return [passedOn, value.message, value.error, value.detail, value.msg]
    .map((inner) => messageIn(inner, depth + 1))
    .find(Boolean);
}

/** Google gives the wait in the body, and so does OpenAI inside a stream, as in `1m2.5s`. */
function waitIn(whole: string): number {
  const written = /(?:"retryDelay":\s*"|try again in )((?:[\d.]+(?:ms|[smh]))+)\b/.exec(whole)?.[1];
  return written ? millisecondsOf(written) : Number.NaN;
}

function retryAfterMs(headers: Record<string, string>, whole: string): number | undefined {
  const after = headers['retry-after'] ?? '';
  const wait = [
    Number.parseFloat(headers['retry-after-ms'] ?? ''),
    /^[\d.]+$/.test(after) ? Number(after) * 1000 : Date.parse(after) - Date.now(),
    waitIn(whole),
  ].find(Number.isFinite);
  return wait === undefined ? undefined : Math.max(0, wait);
}

/** An event that a client can't read may be an error in another server's shape. */
function unwrapped(error: unknown): unknown {
  const unread = chainOf(error).find(({ name }) => /JSONParse|TypeValidation/.test(String(name)));
  if (!unread) return error;
  // The event's own text is the model's, and must not be taken for a complaint.
  return (isRecord(unread.value) && unread.value.error) || 'it sent an event that can’t be read';
}

export function reportOf(thrown: unknown): ErrorReport {
  const error = unwrapped(thrown);
  const chain = chainOf(error);
  const root = chain.at(-1);
  const find = (key: string): unknown => chain.find((link) => link[key] !== undefined)?.[key];
  const body = String(find('responseBody') ?? '');
  // A proxy's page says no more than its status does.
  const plainBody = /^\s*[<{[]/.test(body) ? '' : body.trim();
  const told =
    messageIn(parsed(body)) ||
    plainBody ||
    chain.map((link) => messageIn(link)).find(Boolean) ||
    messageIn(error) ||
    body;
  const whole = [told, body, find('code'), find('type'), JSON.stringify(find('data'))].join(' ');

  // An error inside a stream has its status in `code`.
  const status = Number(find('statusCode') ?? find('code'));
  // The gateway's client gives status 500 to errors that never reached the gateway.
  const wasAnswered = body !== '' || !(root instanceof Error) || 'statusCode' in root;
  return {
    root,
    status: status >= 300 && status < 600 && wasAnswered ? status : undefined,
    said: shorten(told.trim().split('\n')[0] ?? '', 400).replace(/\.$/, ''),
    whole,
    retryAfterMs: retryAfterMs((find('responseHeaders') ?? {}) as Record<string, string>, whole),
  };
}
