import type { Host } from '../runtime/setup.ts';
import { realPath } from '../workspace/real-path.ts';

export async function commandHost(trustAll = false): Promise<Host & { root: string }> {
  const root = await realPath(process.cwd());
  return { root, env: { ...process.env }, keys: {}, proxy: {}, folderTrusted: false, trustAll };
}
