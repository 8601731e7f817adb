// Pull requests, through GitHub's REST API.
import { messageOf } from '../../core/failure.ts';
import { shorten } from '../../core/text.ts';
import type { Steering } from '../steering.ts';
import { type Account, callGitHub, Moved } from './github-api.ts';
import { type GitHubRepository, onGitHub, tokenFor } from './sign-in.ts';

const LONGEST_BODY = 65_000;
const LONGEST_TITLE = 250;

export interface PullRequest {
  number: number;
  html_url: string;
  state: 'open' | 'closed';
  head: { ref: string };
}

export class GitHub {
  private constructor(
    private readonly account: Account,
    private repository: Pick<GitHubRepository, 'owner' | 'name'>,
  ) {}

  /** Undefined when the remote is elsewhere, or nobody is signed in. */
  static async of(steering: Steering, remote: string | undefined): Promise<GitHub | undefined> {
    const repository = remote === undefined ? undefined : onGitHub(remote, steering.env);
    const token = repository && (await tokenFor(steering, repository));
    if (!repository || !token) return undefined;
    return new GitHub({ apiUrl: repository.apiUrl, token, network: steering.network }, repository);
  }

  /** Git follows a repository that has moved, so people keep its old address for years. */
  private async call<Answer>(method: string, path: () => string, body?: object): Promise<Answer> {
    const ask = (): Promise<Answer> => {
      const { owner, name } = this.repository;
      return callGitHub(this.account, method, `/repos/${owner}/${name}/pulls${path()}`, body);
    };
    try {
      return await ask();
    } catch (error) {
      if (!(error instanceof Moved)) throw error;
      const { owner, name } = await callGitHub<{ owner: { login: string }; name: string }>(
        this.account,
        'GET',
        `/repositories/${error.repositoryId}`,
      );
      this.repository = { owner: owner.login, name };
      return ask();
    }
  }

  /** The newest one from that branch, open or not. */
  async find(branch: string): Promise<PullRequest | undefined> {
    const query = (): string =>
      `?${new URLSearchParams({ head: `${this.repository.owner}:${branch}`, state: 'all' })}`;
    // What is found may be merged or closed, so the filter isn't taken on trust.
    return (await this.call<PullRequest[]>('GET', query)).find(({ head }) => head.ref === branch);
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
    const texts = { title: shorten(title, LONGEST_TITLE), body: shorten(body, LONGEST_BODY) };
    return this.call('POST', () => '', { head, base, ...texts });
  }

  /** `sha` is the commit that the person reviewed. */
  async merge({ number }: PullRequest, sha: string): Promise<void> {
    const merge = (method: string): Promise<unknown> =>
      this.call('PUT', () => `/${number}/merge`, { sha, merge_method: method });
    // A repository may allow only some ways to merge.
    const orElse = (method: string) => (error: unknown) =>
      /\(405\).*not allowed/i.test(messageOf(error)) ? merge(method) : Promise.reject(error);
    await merge('merge').catch(orElse('squash')).catch(orElse('rebase'));
  }

  async close({ number }: PullRequest): Promise<void> {
    await this.call('PATCH', () => `/${number}`, { state: 'closed' });
  }
}
