import { bundle } from './bundle.ts';
import { EDITOR_NODE } from './target.ts';

export async function bundleEditor(): Promise<void> {
  await Promise.all([
    bundle({
      entryPoints: ['extension/main.ts'],
      outfile: 'dist/extension.cjs',
      bundle: true,
      format: 'cjs',
      platform: 'node',
      target: EDITOR_NODE,
      external: ['vscode'],
      minify: true,
    }),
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
