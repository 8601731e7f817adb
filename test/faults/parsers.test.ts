import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { cleanEnvironment, scratchFolder } from '../support/project.ts';
import { gateOf, permissions } from '../support/rules.ts';
import { PARSERS } from './support/parsers.ts';

describe('our parsers', function () {
  this.timeout(120_000);

  for (const name of Object.keys(PARSERS)) {
    it(`take jumbled and repeated ${name} without a crash or a stall, in 256 MB`, async () => {
      const args = [
        '--max-old-space-size=256',
        '--import=tsx',
        'test/faults/support/fuzz.ts',
        name,
      ];
      const options = { env: cleanEnvironment(scratchFolder()), timeout: 100_000 };
      await promisify(execFile)(process.execPath, args, options).catch(({ stdout, stderr }) =>
        assert.fail(`After ${stdout.trim().split('\n').at(-1)}: ${stderr}`),
      );
    });
  }

  it('ask about what they had to give up on, and never allow it', async () => {
    const deny = ['Bash(touch *)', `Read(${'*?'.repeat(30)}z)`];
    const gate = await gateOf(permissions({ deny }));
    const doubling = `a=a; ${'a=$a$a; '.repeat(40)} touch a`;
    assert.equal((await gate.run(doubling, 'bypass')).verdict, 'ask');
    assert.equal((await gate.read('a'.repeat(100))).verdict, 'ask');
  });
});
