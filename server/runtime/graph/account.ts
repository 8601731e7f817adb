// The platform account that the settings name.
import { join, relative } from 'node:path';
import { Failure } from '../../core/failure.ts';
import { shorten, startOf } from '../../core/text.ts';
import { filesNamedBy } from '../../graph/knowledge/entity.ts';
import type { Account, Platform } from '../../graph/knowledge/platform.ts';
import type { PullOptions } from '../../graph/knowledge/pull.ts';
import type { MayRead } from '../../graph/search/answer.ts';
import { entityPath, type GraphHit, type Pulled } from '../../protocol/graph.ts';
import { type Setup, trustProblem } from '../setup.ts';

const USUAL_API = 'https://api.oxagen.sh';
const VARIABLES = {
  token: 'OXAGEN_API_TOKEN',
  org: 'OXAGEN_ORG_ID',
  workspace: 'OXAGEN_WORKSPACE_ID',
} as const;
const LONGEST_QUERY = 1000;
export const MOST_REMOTE_RESULTS = 50;

export function accountOf({ settings }: Setup): Account | undefined {
  const [org, workspace] = [settings.org?.trim(), settings.workspace?.trim()];
  const apiUrl = (settings.apiUrl?.trim() || USUAL_API).replace(/\/$/, '');
  return org && workspace ? { apiUrl, org, workspace } : undefined;
}

const settingsFailure = (message: string, hint: string): Failure =>
  new Failure({ code: 'settings', message, hint });

/** Contacts nothing. It throws when a setting is missing, wrong or unapproved. */
export async function platformOf(setup: Setup, skipsUnapproved = false): Promise<Platform> {
  const { settings, trust, network, secrets } = setup;
  const account = accountOf(setup);
  const token = settings.token?.trim();
  if (!account || !token) {
    const keys = ['token', 'org', 'workspace'] as const;
    const missing = keys.filter((key) => !settings[key]?.trim());
    throw settingsFailure(
      `The knowledge graph needs an Oxagen platform account. Not set: ${missing.join(', ')}.`,
      `Use "oxagen config KEY VALUE", or set ${missing.map((key) => VARIABLES[key]).join(', ')}. ` +
        'Everything else works without an account.',
    );
  }
  // Going on without the address would send the token to a server that it may not be for.
  const isWaiting = trust.unapproved.some(({ description }) => /api.?url/i.test(description));
  const untrusted = isWaiting && !skipsUnapproved ? trustProblem(setup) : undefined;
  if (untrusted) throw new Failure(untrusted);
  if (!/^https?:\/\/[^?#]+$/i.test(account.apiUrl) || !URL.canParse(account.apiUrl))
    throw settingsFailure('apiUrl is not a plain web address.', `Write it like ${USUAL_API}.`);
  if ([account.org, account.workspace].some((name) => /^\.\.?$/.test(name)))
    throw settingsFailure('org and workspace must be names.', 'Copy them from the platform.');
  const { Platform } = await import('../../graph/knowledge/platform.ts');
  const { createFetch } = await import('../../models/http.ts');
  const send = await createFetch(account.apiUrl, { ...network, isStream: false });
  return new Platform(account, token, send, (text) =>
    secrets.mask(text).replaceAll(token, '(token)'),
  );
}

export async function pullGraph(platform: Platform, options: PullOptions): Promise<Pulled> {
  return (await import('../../graph/knowledge/pull.ts')).pull(platform, options);
}

/** The platform's paths start at the repository's root, also when the workspace is further in. */
export function entityRule({ folders }: Setup, mayRead: MayRead): MayRead {
  const [project = '', root = project] = [folders[0], folders.at(-1)];
  return (path) => mayRead(relative(root, join(project, path)));
}

export async function searchRemotely(
  platform: Platform,
  query: string,
  limit: number,
  mayRead: MayRead,
): Promise<GraphHit[]> {
  const { results } = await platform.search(startOf(query.trim(), LONGEST_QUERY), limit);
  return results
    .filter(({ displayName, snippet }) =>
      filesNamedBy(displayName ?? '', snippet ?? '').every(mayRead),
    )
    .slice(0, limit)
    .map(({ nodeId, displayName, label, snippet, score }) => ({
      path: entityPath(nodeId),
      line: 1,
      name: displayName || nodeId,
      kind: 'entity',
      score,
      label: label ?? 'Entity',
      snippet: shorten(snippet ?? '', 300),
    }));
}
