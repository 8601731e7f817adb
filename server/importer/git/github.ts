// Pull requests, through GitHub's REST API.
import { Failure, messageOf } from '../../core/failure.ts';
import { shorten } from '../../core/text.ts';
import { createFetch } from '../../models/http.ts';
import type { Steering } from '../steering.ts';
import { type GitHubRepository, onGitHub, tokenFor } from './sign-in.ts';

const LONGEST_BODY = 65_000;

export interface PullRequest {
  number: number;
  html_url: string;
  state: 'open' | 'closed';
  merged_at: string | null;
}

interface Refusal {
  message?: string;
  errors?: { message?: string }[];
}

const HINTS: Record<number, string> = {
  401: 'Sign in to GitHub again, or set a valid GITHUB_TOKEN.',
  403: 'Ask an owner of the repository for write access, or wait if this is a rate limit.',
  404: 'Check that your account may see and write to the repository.',
  405: 'Open the pull request on GitHub to see what it waits for.',
  409: 'The branch changed. Review it again, then merge.',
};

export class GitHub {
  private constructor(
    private readonly steering: Steering,
    private readonly repository: GitHubRepository,
    private readonly token: string,
  ) {}

  /** Undefined when the remote is elsewhere, or nobody is signed in. */
  static async of(steering: Steering, remote: string | undefined): Promise<GitHub | undefined> {
    const repository = remote === undefined ? undefined : onGitHub(remote, steering.env);
    const token = repository && (await tokenFor(steering, repository));
    return repository && token ? new GitHub(steering, repository, token) : undefined;
  }

  private async call<Answer>(method: string, path: string, body?: object): Promise<Answer> {
    const { apiUrl, owner, name } = this.repository;
    const send = await createFetch(apiUrl, { ...this.steering.network, isStream: false });
    const headers = {
      accept: 'application/vnd.github+json',
      authorization: `Bearer ${this.token}`,
      'content-type': 'application/json',
      'user-agent': 'oxagen',
      'x-github-api-version': '2022-11-28',
    };
    let status: number;
    let answer: Answer & Refusal;
    try {
      const url = `${apiUrl}/repos/${owner}/${name}/pulls${path}`;
      const response = await send(url, { method, headers, body: body && JSON.stringify(body) });
      status = response.status;
      answer = JSON.parse(await response.text());
    } catch (error) {
      const message = `GitHub gave no usable answer: ${messageOf(error)}`;
      throw new Failure({ code: 'remote', message, hint: 'Check the connection, and try again.' });
    }
    if (status < 300) return answer;
    const reasons = [answer.message, ...(answer.errors ?? []).map(({ message }) => message)];
    throw new Failure({
      code: 'remote',
      message: `GitHub refused (${status}): ${reasons.filter(Boolean).join('. ')}`,
      hint: HINTS[status] ?? 'Check the repository’s address, and try again.',
    });
  }

  /** The newest one from that branch, open or not. */
  async find(branch: string): Promise<PullRequest | undefined> {
    const query = new URLSearchParams({ head: `${this.repository.owner}:${branch}`, state: 'all' });
    return (await this.call<PullRequest[]>('GET', `?${query}`))[0];
  }

  /** Gives the open one if there is one, so that a second try opens no other. */
  async open(pull: {
    branch: string;
    base: string;
    title: string;
    body: string;
  }): Promise<PullRequest> {
    const { branch: head, base, title, body } = pull;
    const found = await this.find(head);
    if (found?.state === 'open') return found;
    return this.call('POST', '', { head, base, title, body: shorten(body, LONGEST_BODY) });
  }

  /** `sha` is the commit that the person reviewed. */
  async merge({ number }: PullRequest, sha: string): Promise<void> {
    const merge = (method: string): Promise<unknown> =>
      this.call('PUT', `/${number}/merge`, { sha, merge_method: method });
    // A repository may allow only some ways to merge.
    const orElse = (method: string) => (error: unknown) =>
      /\(405\).*not allowed/i.test(messageOf(error)) ? merge(method) : Promise.reject(error);
    await merge('merge').catch(orElse('squash')).catch(orElse('rebase'));
  }

  async close({ number }: PullRequest): Promise<void> {
    await this.call('PATCH', `/${number}`, { state: 'closed' });
  }
}
