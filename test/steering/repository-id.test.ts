import assert from 'node:assert/strict';
import { idOfLocation } from '../../server/workspace/git/repository-id.ts';

describe('a repository’s id', () => {
  it('is the same by each of its host’s addresses', () => {
    for (const [id, ...addresses] of [
      ['github.com/a/b', 'ssh://git@ssh.github.com:443/A/b.git', 'https://www.github.com/a/b/'],
      ['gitlab.com/a/b/c', 'ssh://git@altssh.gitlab.com:443/a/b/c.git', 'git@gitlab.com:a/b/c'],
      ['bitbucket.org/a/b', 'ssh://git@altssh.bitbucket.org:443/a/b.git'],
      [
        'dev.azure.com/a/b/_git/c',
        'git@ssh.dev.azure.com:v3/a/b/c',
        'https://a@dev.azure.com/a/b/_git/c',
      ],
      ['ssh.example.com/a/b', 'git@ssh.example.com:a/b'],
    ]) {
      for (const address of addresses) assert.equal(idOfLocation(address), id);
    }
  });
});
