import type { Settings } from '../config/generated/settings.js';
import { settingFromText } from '../config/variables.ts';
import type { Host } from '../runtime/setup.ts';
import { realPath } from '../workspace/real-path.ts';
import type { Arguments } from './arguments.ts';
import { tell } from './terminal.ts';

export async function commandHost({
  trust,
  debug,
  'trust-ref': trustRef,
}: Arguments): Promise<Host & { root: string }> {
  const root = await realPath(process.cwd());
  const host = {
    root,
    env: { ...process.env },
    keys: {},
    proxy: {},
    folderTrusted: false,
    trustAll: trust,
    isDebugging: debug,
    onDebug: tell,
  };
  if (trustRef === undefined) return host;
  const { trustOfRef } = await import('../runtime/access/trust-ref.ts');
  return { ...host, ...(await trustOfRef(host, trustRef)) };
}

/** The flags that are settings. */
export function choicesOf(args: Arguments): Promise<Settings[]> {
  const { model, effort } = args;
  return Promise.all([
    model === undefined ? {} : settingFromText(['workerModel'], model, '--model'),
    effort === undefined ? {} : settingFromText(['effort'], effort, '--effort'),
    args['no-pipeline'] ? { pipeline: false } : {},
  ]);
}
