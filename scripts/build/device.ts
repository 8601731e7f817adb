import { bundle } from './bundle.ts';
import { EDITOR_NODE } from './target.ts';

/** It stays an ES module, because node-llama-cpp can only be imported. */
export async function bundleDeviceHost(): Promise<void> {
  await bundle({
    entryPoints: ['server/models/device/host/main.ts'],
    outfile: 'dist/device.mjs',
    bundle: true,
    format: 'esm',
    platform: 'node',
    target: EDITOR_NODE,
  });
}
