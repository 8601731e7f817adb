// Which remotes are on GitHub, and the token for them.
import type { Environment } from '../../core/paths.ts';
import { idOfLocation, isNetworkUrl } from '../../workspace/git/repository-id.ts';
import type { Steering } from '../steering.ts';

export interface GitHubRepository {
  host: string;
  owner: string;
  name: string;
  apiUrl: string;
}

/** The two variables are those of GitHub Actions, which name an Enterprise server too. */
export function onGitHub(remote: string, env: Environment): GitHubRepository | undefined {
  if (!isNetworkUrl(remote)) return undefined;
  const [host, owner, name] = idOfLocation(remote).split('/');
  const server = URL.parse(env.GITHUB_SERVER_URL ?? '') ?? new URL('https://github.com');
  if (!owner || !name || host !== server.hostname) return undefined;
  const isHosted = host === 'github.com' || host.endsWith('.ghe.com');
  const usual = isHosted ? `https://api.${host}` : `${server.origin}/api/v3`;
  return { host, owner, name, apiUrl: (env.GITHUB_API_URL || usual).replace(/\/$/, '') };
}

export async function tokenFor(
  { env, githubToken }: Steering,
  { host }: GitHubRepository,
): Promise<string | undefined> {
  return env.GITHUB_TOKEN || env.GH_TOKEN || githubToken?.(host);
}

/** Git gets the token in its environment, where no process list or stored file shows it. */
export async function gitEnvironment(steering: Steering, remote: string): Promise<Environment> {
  const { env } = steering;
  const repository = /^https:\/\/[^@/]+\//.test(remote) ? onGitHub(remote, env) : undefined;
  const token = repository && (await tokenFor(steering, repository));
  if (!token) return env;
  const index = Number(env.GIT_CONFIG_COUNT ?? 0);
  const credentials = Buffer.from(`x-access-token:${token}`).toString('base64');
  const key = `http.${new URL(remote).origin}/.extraHeader`;
  return {
    ...env,
    GIT_CONFIG_COUNT: String(index + 2),
    // An empty value clears a header that a CI checkout left, which would be sent beside ours.
    [`GIT_CONFIG_KEY_${index}`]: key,
    [`GIT_CONFIG_VALUE_${index}`]: '',
    [`GIT_CONFIG_KEY_${index + 1}`]: key,
    [`GIT_CONFIG_VALUE_${index + 1}`]: `Authorization: Basic ${credentials}`,
  };
}
