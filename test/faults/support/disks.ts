// Real small and read-only file systems, mounted where only the processes of one test see them.
import { execFileSync, spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { rmSync, writeFileSync } from 'node:fs';
import { afterTest, COMMAND } from '../../support/oxagen.ts';

const PRIVATE = ['--map-root-user', '--mount'];
const canMount =
  spawnSync('unshare', [...PRIVATE, 'mount', '-t', 'tmpfs', 'none', '/mnt']).status === 0;

export const describeMounted = (title, tests) =>
  canMount
    ? describe(title, tests)
    : describe.skip(`${title} (skipped: this machine allows no private mounts)`, tests);

export async function privateMounts() {
  const holder = spawn('unshare', [...PRIVATE, 'sh', '-c', 'echo; read _']);
  afterTest(() => holder.kill('SIGKILL'));
  await once(holder.stdout, 'data');
  const enter = ['--target', String(holder.pid), '--user', '--mount', '--preserve-credentials'];
  const inside = (...words) => execFileSync('nsenter', [...enter, ...words]);
  const seen = (path) => `/proc/${holder.pid}/root${path}`;
  return {
    /** The way to a path as those processes see it. */
    seen,
    /** Runs the command among the mounts. */
    run: (place, args) =>
      place.run(args, {
        command: ['nsenter', ...enter, 'env', '-C', place.root, process.execPath, COMMAND],
      }),
    /** The folder keeps its files. */
    makeSmall(folder) {
      const script = 'cd "$0" && mount -t tmpfs -o size=1m none "$0" && cp -a . "$0"';
      inside('sh', '-c', script, folder);
    },
    makeReadOnly: (folder) => inside('mount', '--bind', '-o', 'ro', folder, folder),
    /** Leaves that many 4 KB blocks free, and returns the way to make room again. */
    fill(folder, blocksLeft = 0) {
      const [filler, spare] = [seen(`${folder}/filler`), seen(`${folder}/spare`)];
      writeFileSync(spare, Buffer.alloc(blocksLeft * 4096));
      try {
        writeFileSync(filler, Buffer.alloc(2 << 20));
      } catch (error) {
        if (error.code !== 'ENOSPC') throw error;
      }
      rmSync(spare);
      return () => rmSync(filler);
    },
  };
}
