import { build } from 'esbuild';

export async function bundleEditor(): Promise<void> {
  await Promise.all([
    build({
      entryPoints: ['extension/main.ts'],
      outfile: 'dist/extension.cjs',
      bundle: true,
      format: 'cjs',
      platform: 'node',
      target: 'node20',
      external: ['vscode'],
      minify: true,
    }),
    build({
      entryPoints: ['webview/main.tsx'],
      outdir: 'dist/webview',
      bundle: true,
      format: 'iife',
      target: 'es2023',
      loader: { '.ttf': 'file' },
      minify: true,
    }),
  ]);
}
