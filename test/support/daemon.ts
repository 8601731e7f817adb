import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterTest, world } from './oxagen.ts';

export const SHOP = {
  'src/cart.ts': 'export class Cart {\n  total(): number {\n    return 1;\n  }\n}\n',
  'src/tenant.py': 'def enforce_isolation(row):\n    return row\n',
  'vault/tenant_keys.py': 'def rotate_isolation_keys(row):\n    return row\n',
};

/** A world with a code graph. The daemon of its home is stopped after the test. */
export async function daemonWorld({ env, ...options } = {}) {
  const place = await world({
    files: SHOP,
    env: { OXAGEN_CODE_GRAPH: 'true', ...env },
    ...options,
  });
  afterTest(() => place.run(['daemon', 'stop']));
  async function json(args, runOptions) {
    const { code, stdout, stderr } = await place.run([...args, '--json'], runOptions);
    assert.equal(code, 0, stderr);
    return JSON.parse(stdout);
  }
  const folder = join(place.environment.HOME, '.oxagen/daemon');
  return {
    ...place,
    folder,
    json,
    daemon: (action, runOptions) => json(['daemon', action], runOptions),
    record: () => JSON.parse(readFileSync(join(folder, 'daemon.json'), 'utf8')),
    async found(query, runOptions) {
      const { results } = await json(['graph', 'search', '-q', query], runOptions);
      return results.map(({ path }) => path).sort();
    },
  };
}
