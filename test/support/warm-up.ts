// Run by the build: plays an ordinary turn, and copies the bytecode that it leaves to the given folder.
import { chmodSync, copyFileSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { cleanUp, world } from './oxagen.ts';
import { FAILING_PROJECT, FIX_REQUEST, FIX_STEPS } from './project.ts';

const { home, run } = await world({ files: FAILING_PROJECT, steps: FIX_STEPS });
const { code, stderr } = await run(['--mode', 'bypass', FIX_REQUEST], {
  env: { USERPROFILE: home, OXAGEN_CODE_GRAPH: undefined },
});
await cleanUp();
if (code !== 0) throw new Error(`The warm-up turn failed:\n${stderr}`);

const kept = join(home, '.oxagen', 'bytecode');
for (const name of readdirSync(kept)) {
  const shipped = join(process.argv[2], name);
  copyFileSync(join(kept, name), shipped);
  chmodSync(shipped, 0o644);
}
