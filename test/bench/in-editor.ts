import { execFileSync } from 'node:child_process';
import { startHost, stopHost } from '../editor/support/host.ts';

/** Runs a benchmark in a real VS Code, with the packaged extension. */
export const inEditor = (measure) =>
  async function* () {
    execFileSync(process.execPath, ['--import', 'tsx', 'scripts/package.ts', '--target', 'host']);
    await startHost();
    try {
      yield* measure();
    } finally {
      await stopHost();
    }
  };
