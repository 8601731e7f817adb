import { cp, rm, writeFile } from 'node:fs/promises';
import { bundledFiles } from './build/bundle.ts';
import { bundleDeviceHost } from './build/device.ts';
import { bundleEditor } from './build/editor.ts';
import { bundleIndexer } from './build/indexer.ts';
import { noticesFor } from './build/notices.ts';
import { listPricedIds } from './build/priced-ids.ts';
import { compileSchemas } from './build/schemas.ts';
import { bundleServer } from './build/server.ts';
import { keepBytecode } from './build/warm-up.ts';

await rm('dist', { recursive: true, force: true });
await Promise.all([compileSchemas(), listPricedIds()]);
await Promise.all([bundleServer(), bundleEditor(), bundleDeviceHost(), bundleIndexer()]);
keepBytecode();
// Each .vsix has ripgrep copied in.
const shipped = [...bundledFiles, 'node_modules/@vscode/ripgrep/package.json'];
await writeFile('dist/THIRD-PARTY-NOTICES.txt', noticesFor(shipped));

// A global install from a git URL loses its dependencies (see install.mjs), but it is built on
// the machine that will run it, so it can carry ripgrep as the .vsix does.
if (process.env.npm_config_global === 'true') {
  const ripgrep = `node_modules/@vscode/ripgrep-${process.platform}-${process.arch}/bin`;
  await cp(ripgrep, 'dist/bin', { recursive: true });
}
