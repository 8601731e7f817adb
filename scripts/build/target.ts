import type { BuildOptions } from 'esbuild';

/** The extension and its server run on the Node inside VS Code, which is older than the build's. */
export const EDITOR_NODE = 'node22';

export const COMMON_JS: BuildOptions = {
  bundle: true,
  minify: true,
  format: 'cjs',
  platform: 'node',
  target: EDITOR_NODE,
};
