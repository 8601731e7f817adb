import type { Plugin } from 'esbuild';
import { bundle } from './bundle.ts';
import { COMMON_JS } from './target.ts';

/** Most of the extension's code, in a file of its own: a window that starts no server never reads it. */
const CLIENT = 'vscode-languageclient/node';
const CLIENT_FILE = 'language-client.cjs';

const IN_EXTENSION_HOST = { ...COMMON_JS, external: ['vscode'] };

/** esbuild copies the API's hundreds of members for each file that imports it: a third of activation. */
const withOneVscodeImport: Plugin = {
  name: 'with-one-vscode-import',
  setup(bundler) {
    const namespace = 'vscode-api';
    bundler.onResolve({ filter: /^vscode$/, namespace: 'file' }, ({ path }) => ({
      path,
      namespace,
    }));
    bundler.onLoad({ filter: /./, namespace }, () => ({ contents: "export * from 'vscode';" }));
  },
};

export async function bundleEditor(): Promise<void> {
  await Promise.all([
    bundle({
      ...IN_EXTENSION_HOST,
      entryPoints: ['extension/main.ts'],
      outfile: 'dist/extension.cjs',
      plugins: [withOneVscodeImport],
      alias: { [CLIENT]: `./${CLIENT_FILE}` },
      external: ['vscode', `./${CLIENT_FILE}`],
    }),
    bundle({ ...IN_EXTENSION_HOST, entryPoints: [CLIENT], outfile: `dist/${CLIENT_FILE}` }),
    bundle({
      entryPoints: { main: 'webview/main.tsx', steering: 'webview/steering/main.tsx' },
      outdir: 'dist/webview',
      bundle: true,
      format: 'iife',
      target: 'es2023',
      loader: { '.ttf': 'file' },
      minify: true,
    }),
  ]);
}
