import { chmod, mkdir, writeFile } from 'node:fs/promises';
import { build, transform } from 'esbuild';

/**
 * Bundles the command and the language server so that each `import()` loads on first use.
 * esbuild splits only ES modules, and Node starts CommonJS sooner, so each chunk is converted.
 */
export async function bundleServer(): Promise<void> {
  const { outputFiles } = await build({
    entryPoints: { oxagen: 'server/cli/main.ts', server: 'server/rpc/main.ts' },
    outdir: 'dist',
    outExtension: { '.js': '.cjs' },
    chunkNames: 'chunks/[name]-[hash]',
    bundle: true,
    splitting: true,
    format: 'esm',
    platform: 'node',
    target: 'node20',
    // jsonc-parser's CommonJS build hides its imports from bundlers.
    mainFields: ['module', 'main'],
    write: false,
  });
  await mkdir('dist/chunks', { recursive: true });
  await Promise.all(
    outputFiles.map(async ({ path, text }) => {
      const { code } = await transform(text, {
        format: 'cjs',
        platform: 'node',
        target: 'node20',
        supported: { 'dynamic-import': false },
        define: { 'import.meta.filename': '__filename', 'import.meta.url': '__filename' },
        minify: true,
      });
      await writeFile(path, code);
    }),
  );
  await chmod('dist/oxagen.cjs', 0o755);
}
