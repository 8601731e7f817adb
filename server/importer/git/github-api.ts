// Requests to GitHub's REST API: its refusals, its waits and its redirects.
import { setTimeout as delay } from 'node:timers/promises';
import { Failure, messageOf } from '../../core/failure.ts';
import { count } from '../../core/text.ts';
import { createFetch, type Network } from '../../models/http.ts';
import { backoff } from '../../models/retry.ts';

/** The newest that every Enterprise server knows. */
const API_VERSION = '2022-11-28';
const MOST_TRIES = 4;
const LONGEST_WAIT_MS = 30_000;
/** GitHub asks for this after a secondary rate limit that names no wait. */
const UNNAMED_WAIT_MS = 60_000;
/** For a moment after a pull request opens or its base moves, GitHub is still testing its merge. */
const STILL_WORKING = /Base branch was modified|Pull Request is not mergeable/;

const HINTS: Record<number, string> = {
  401: 'Sign in to GitHub again, or set a valid GITHUB_TOKEN.',
  403: 'Ask an owner of the repository for write access.',
  404: 'Check that your account may see and write to the repository.',
  405: 'Open the pull request on GitHub to see what it waits for.',
  409: 'The branch changed. Review it again, then merge.',
  422: 'Look at the branch and its pull request on GitHub.',
};

export interface Account {
  apiUrl: string;
  token: string;
  network: Network;
}

interface Answer {
  status: number;
  headers: Headers;
  /** Undefined for a page, which is what GitHub sends when it is down. */
  document?: { message?: string; errors?: (string | Record<string, string>)[] };
}

/** The repository has been renamed or transferred. */
export class Moved extends Error {
  constructor(readonly repositoryId: string) {
    super('The repository has moved.');
  }
}

async function send(
  account: Account,
  method: string,
  path: string,
  body?: object,
): Promise<Answer> {
  const { apiUrl, token, network } = account;
  const fetch = await createFetch(apiUrl, { ...network, isStream: false });
  const headers = {
    accept: 'application/vnd.github+json',
    authorization: `Bearer ${token}`,
    'content-type': 'application/json',
    'user-agent': 'oxagen',
    'x-github-api-version': API_VERSION,
  };
  try {
    const response = await fetch(apiUrl + path, {
      method,
      headers,
      body: body && JSON.stringify(body),
    });
    const document = await response.json().catch((error) => {
      if (response.ok) throw error;
    });
    return { status: response.status, headers: response.headers, document } as Answer;
  } catch (error) {
    const message = `GitHub gave no usable answer: ${messageOf(error)}`;
    throw new Failure({ code: 'remote', message, hint: 'Check the connection, and try again.' });
  }
}

/** Undefined when the refusal is no rate limit. */
function limitedForMs({ status, headers }: Answer, reason: string): number | undefined {
  if (status !== 403 && status !== 429) return undefined;
  if (headers.has('retry-after')) return Number(headers.get('retry-after')) * 1000;
  if (headers.get('x-ratelimit-remaining') === '0')
    return Math.max(1000, Number(headers.get('x-ratelimit-reset')) * 1000 - Date.now());
  return status === 429 || /rate limit/i.test(reason) ? UNNAMED_WAIT_MS : undefined;
}

/** A 422 may give no more than a field and a code. */
function reasonOf({
  document: { message = 'It gave no reason', errors = [] } = {},
}: Answer): string {
  const details = errors.map((error) =>
    typeof error === 'string' ? error : (error.message ?? `${error.field}: ${error.code}`),
  );
  // A ruleset gives each broken rule a paragraph.
  return [message, ...details]
    .join('. ')
    .trim()
    .replaceAll(/\.?\n+/g, '. ');
}

/** A 403 is often about the token, and then no owner of the repository can help. */
function hintFor({ status, headers }: Answer, reason: string): string {
  const signOn = /^required; url=(https:\S+)/.exec(headers.get('x-github-sso') ?? '')?.[1];
  if (signOn) return `Authorize the token for the organization at ${signOn}`;
  if (/Resource not accessible/.test(reason))
    return 'Give the token write access to the repository’s contents and pull requests.';
  if (status >= 500) return 'Try again in a moment.';
  return HINTS[status] ?? 'Check the repository’s address, and try again.';
}

export async function callGitHub<Result>(
  account: Account,
  method: string,
  path: string,
  body?: object,
): Promise<Result> {
  for (let tries = 1; ; tries++) {
    const answer = await send(account, method, path, body);
    const { status, headers, document } = answer;
    if (status < 300) return document as Result;
    const movedTo = /\/repositories\/(\d+)/.exec(headers.get('location') ?? '')?.[1];
    if (movedTo) throw new Moved(movedTo);

    const reason = reasonOf(answer);
    const limit = limitedForMs(answer, reason);
    // A write that met a server error may have taken effect.
    const isPassing = (status >= 500 && method === 'GET') || STILL_WORKING.test(reason);
    const wait = limit ?? (isPassing ? 2 * backoff(tries) : Infinity);
    if (wait <= LONGEST_WAIT_MS && tries < MOST_TRIES) {
      await delay(wait);
      continue;
    }
    throw new Failure({
      code: 'remote',
      message: `GitHub refused (${status}): ${reason}`,
      hint: limit
        ? `That is a rate limit. Try again in ${count(Math.ceil(limit / 60_000), 'minute')}.`
        : hintFor(answer, reason),
    });
  }
}
