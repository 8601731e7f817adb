import assert from 'node:assert/strict';
import { GitHub } from '../../server/importer/git/github.ts';
import { onGitHub } from '../../server/importer/git/sign-in.ts';
import { startGitHub } from '../support/github.ts';
import { gitIn } from '../support/importing.ts';
import { scratchFolder } from '../support/project.ts';

const PULL = { branch: 'change', base: 'main', title: 'Change', body: 'It changes.' };

async function signedIn(name = 'acme/shop') {
  const folder = scratchFolder();
  gitIn(folder, 'init', '--quiet', '--initial-branch=main');
  gitIn(folder, 'commit', '--quiet', '--allow-empty', '-m', 'First');
  const commit = gitIn(folder, 'commit-tree', 'main^{tree}', '-p', 'main', '-m', 'Second');
  gitIn(folder, 'branch', 'change', commit);
  const server = await startGitHub(
    { 'acme/shop': folder },
    { moved: { 'old/store': 'acme/shop' } },
  );
  const env = { GITHUB_API_URL: server.url, GITHUB_TOKEN: 'writer' };
  const steering = { env, network: { env: {}, proxy: {}, stallMs: 20_000 } };
  return { ...server, commit, github: await GitHub.of(steering, `git@github.com:${name}.git`) };
}

describe('GitHub’s API', () => {
  it('is found for each kind of host', () => {
    for (const [remote, server, apiUrl] of [
      ['ssh://git@ssh.github.com:443/a/b.git', undefined, 'https://api.github.com'],
      ['https://www.github.com/a/b', undefined, 'https://api.github.com'],
      ['acme@acme.ghe.com:a/b.git', 'https://acme.ghe.com', 'https://api.acme.ghe.com'],
      ['git@git.example:a/b.git', 'https://git.example:8443', 'https://git.example:8443/api/v3'],
      ['https://github.com.example/a/b', undefined, undefined],
    ])
      assert.equal(onGitHub(remote, { GITHUB_SERVER_URL: server })?.apiUrl, apiUrl);
  });

  it('follows a repository to its new owner, and finds its pull request there', async () => {
    const { github, pulls } = await signedIn('old/store');
    const first = await github.open(PULL);
    assert.equal((await github.open(PULL)).number, first.number);
    assert.deepEqual(
      pulls.map(({ repository }) => repository),
      ['acme/shop'],
    );
  });

  it('is sent a title and a body that it takes', async () => {
    const { github, pulls } = await signedIn();
    await github.open({ ...PULL, title: 'word '.repeat(99), body: 'word '.repeat(20_000) });
    assert.match(pulls[0].title, /^word word/);
  });

  it('is asked again after an outage, a short rate limit and a merge that came too soon', async () => {
    const { github, pulls, troubles, commit } = await signedIn();
    troubles.push(
      ['GET', 502, '<html>Unicorn!</html>'],
      [
        'POST',
        403,
        { message: 'You have exceeded a secondary rate limit.' },
        { 'retry-after': '0' },
      ],
      ['PUT', 405, { message: 'Base branch was modified. Review and try the merge again.' }],
      ['PUT', 405, { message: 'Pull Request is not mergeable' }],
    );
    await github.merge(await github.open(PULL), commit);
    assert.deepEqual([troubles, pulls.map(({ state }) => state)], [[], ['closed']]);
  });

  it('is asked for a squash when a ruleset forbids merge commits', async () => {
    const { github, pulls, troubles, commit } = await signedIn();
    const message = 'Repository rule violations found\n\nMerge commits are not allowed.\n\n';
    troubles.push(['PUT', 405, { message }]);
    await github.merge(await github.open(PULL), commit);
    assert.equal(pulls[0].state, 'closed');
  });

  it('has each refusal put into words, and no write repeated blindly', async () => {
    const { github, troubles, pulls } = await signedIn();
    const reset = String(Math.floor(Date.now() / 1000) + 20 * 60);
    const spent = { 'x-ratelimit-remaining': '0', 'x-ratelimit-reset': reset };
    for (const [trouble, words] of [
      [[403, { message: 'API rate limit exceeded' }, spent], /rate limit. Try again in 20 minutes/],
      [
        [422, { message: 'Validation Failed', errors: [{ field: 'base', code: 'invalid' }] }],
        /base: invalid/,
      ],
      [
        [
          403,
          { message: 'Protected' },
          { 'x-github-sso': 'required; url=https://git.example/sso' },
        ],
        /Authorize the token .* https:..git.example.sso$/,
      ],
      [[403, { message: 'Resource not accessible by integration' }], /Give the token write access/],
      [[502, '<html>Unicorn!</html>'], /\(502\).*in a moment/],
    ]) {
      troubles.push(['POST', ...trouble]);
      const { problem } = await github.open(PULL).catch((failure) => failure);
      assert.match(`${problem.message} ${problem.hint}`, words);
    }
    assert.deepEqual(pulls, []);
  });
});
