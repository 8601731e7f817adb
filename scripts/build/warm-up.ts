import { execFileSync } from 'node:child_process';

/** Plays a short turn, and ships what V8 compiled for it. The scripted model is the tests' own. */
export function keepBytecode(): void {
  execFileSync(process.execPath, ['--import=tsx', 'test/support/warm-up.ts', 'dist/core'], {
    stdio: 'inherit',
  });
}
