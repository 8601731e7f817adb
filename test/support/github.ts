// GitHub's pull request API on loopback, over real bare repositories.
import { once } from 'node:events';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { gitIn } from './importing.ts';
import { afterTest } from './oxagen.ts';

const VERSIONS = ['2022-11-28', '2026-03-10'];
const WAYS = { merge: 'Merge commits', squash: 'Squash merges', rebase: 'Rebase merges' };

/**
 * `repositories` maps `owner/name` to a bare repository. Only the token "writer" may write.
 * `moved` maps old names to present ones. Each of `troubles`, `[method, status, document, headers]`,
 * is the answer to the next request with that method.
 */
export async function startGitHub(
  repositories,
  { methods = ['merge', 'squash'], moved = {} } = {},
) {
  const pulls = [];
  const troubles = [];
  const names = Object.keys(repositories);
  const shown = (pull) => ({ ...pull, head: { ref: pull.head } });
  function merge(pull, method = 'merge') {
    const git = (...args) => gitIn(repositories[pull.repository], ...args);
    const tree = git('merge-tree', '--write-tree', pull.base, pull.head);
    const parents = method === 'merge' ? [pull.base, pull.head] : [pull.base];
    const sha = git('commit-tree', tree, '-m', pull.title, ...parents.flatMap((id) => ['-p', id]));
    git('update-ref', `refs/heads/${pull.base}`, sha);
    Object.assign(pull, { state: 'closed', merged_at: new Date().toISOString() });
    return sha;
  }
  function answer({ method, url, headers }, body) {
    const { pathname, searchParams } = new URL(url, 'http://loopback');
    if (troubles[0]?.[0] === method) return troubles.shift().slice(1);
    if (pathname.startsWith('/repositories/')) {
      const [login, name] = names[pathname.split('/')[2]].split('/');
      return [200, { owner: { login }, name }];
    }
    const [, repository, number] = /^\/repos\/([^/]+\/[^/]+)\/pulls(?:\/(\d+))?/.exec(pathname);
    const token = headers.authorization?.replace('Bearer ', '');
    if (!headers['user-agent']) return [403, { message: 'A User-Agent header is required.' }];
    if (!VERSIONS.includes(headers['x-github-api-version'] ?? VERSIONS[0]))
      return [400, { message: 'Bad Request', errors: ['That version is not supported.'] }];
    if (!/^(writer|reader)/.test(token)) return [401, { message: 'Bad credentials' }];
    if (moved[repository]) {
      const location = `http://${headers.host}/repositories/${names.indexOf(moved[repository])}/pulls`;
      return [method === 'GET' ? 301 : 307, { message: 'Moved Permanently' }, { location }];
    }
    if (!repositories[repository]) return [404, { message: 'Not Found' }];
    const own = pulls.filter((pull) => pull.repository === repository).reverse();
    if (method === 'GET') {
      const owner = repository.split('/')[0];
      return [
        200,
        own.filter(({ head }) => `${owner}:${head}` === searchParams.get('head')).map(shown),
      ];
    }
    if (token.startsWith('reader'))
      return [403, { message: 'Resource not accessible by personal access token' }];
    const git = (...args) => gitIn(repositories[repository], ...args);
    const tipOf = (branch) => git('for-each-ref', '--format=%(objectname)', `refs/heads/${branch}`);
    if (method === 'POST') {
      const isOpen = own.some(({ head, state }) => head === body.head && state === 'open');
      if (isOpen || !tipOf(body.head) || !tipOf(body.base) || body.body.length > 65_536)
        return [422, { message: 'Validation Failed', errors: [{ message: 'Invalid head' }] }];
      if (!git('rev-list', `${body.base}..${body.head}`))
        return [422, { message: 'Validation Failed', errors: [{ message: 'No commits between' }] }];
      if (body.title.length > 256)
        return [422, { message: 'Validation Failed', errors: [{ message: 'title is too long' }] }];
      const next = pulls.length + 1;
      const html_url = `https://github.com/${repository}/pull/${next}`;
      pulls.push({ ...body, repository, number: next, html_url, state: 'open', merged_at: null });
      return [201, shown(pulls.at(-1))];
    }
    const pull = pulls[number - 1];
    if (method === 'PATCH') return [200, shown(Object.assign(pull, body))];
    if (pull.state !== 'open') return [405, { message: 'Pull Request is not mergeable' }];
    if (!methods.includes(body.merge_method))
      return [405, { message: `${WAYS[body.merge_method]} are not allowed on this repository.` }];
    if (body.sha !== tipOf(pull.head)) return [409, { message: 'Head branch was modified.' }];
    return [200, { sha: merge(pull, body.merge_method), merged: true }];
  }
  const server = createServer(async (request, response) => {
    const body = request.method === 'GET' ? undefined : await json(request);
    const [status, document, headers] = answer(request, body);
    response.writeHead(status, { 'content-type': 'application/json', ...headers });
    response.end(typeof document === 'string' ? document : JSON.stringify(document));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  afterTest(() => server.close());
  return {
    url: `http://127.0.0.1:${server.address().port}`,
    pulls,
    troubles,
    merge,
    /** For a scratch home's .gitconfig, so that git never leaves this machine. */
    gitConfig: Object.entries(repositories)
      .map(([name, folder]) => `[url "${folder}"]\ninsteadOf = https://github.com/${name}.git\n`)
      .join(''),
  };
}
