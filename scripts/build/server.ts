import { chmod, copyFile, mkdir, writeFile } from 'node:fs/promises';
import { Module } from 'node:module';
import { basename } from 'node:path';
import { Script } from 'node:vm';
import { build, type Plugin, transform } from 'esbuild';
import { WASM_FILE } from '../../server/policy/cedar/wasm-file.ts';
import { EDITOR_NODE } from './target.ts';

/** Zod's translations are most of its size, and nothing picks one. */
const withoutZodLocales: Plugin = {
  name: 'without-zod-locales',
  setup(bundler) {
    bundler.onLoad({ filter: /zod.v4.locales.index\.js$/ }, () => ({ contents: 'export {};' }));
  },
};

const withCedarBeside: Plugin = {
  name: 'with-cedar-beside',
  setup(bundler) {
    const contents = `import { join } from 'node:path';
      export const WASM_FILE = join(import.meta.filename, '../cedar.wasm');`;
    bundler.onLoad({ filter: /cedar.wasm-file\.ts$/ }, () => ({ contents }));
  },
};

/**
 * Bundles the command and the language server so that each `import()` loads on first use.
 * esbuild splits only ES modules, and Node starts CommonJS sooner, so each chunk is converted.
 */
export async function bundleServer(): Promise<void> {
  const { outputFiles } = await build({
    entryPoints: {
      oxagen: 'server/cli/launch.ts',
      server: 'server/rpc/main.ts',
      daemon: 'server/daemon/main.ts',
      detached: 'server/daemon/detached.ts',
      rerun: 'server/rpc/rerun-process.ts',
    },
    outdir: 'dist',
    outExtension: { '.js': '.cjs' },
    chunkNames: 'chunks/[name]-[hash]',
    bundle: true,
    splitting: true,
    format: 'esm',
    platform: 'node',
    target: EDITOR_NODE,
    // jsonc-parser's CommonJS build hides its imports from bundlers.
    mainFields: ['module', 'main'],
    define: {
      // The stand-in would look at the real one.
      'globalThis.Headers': 'undefined',
      BUILT_WITH: JSON.stringify(`${process.version} ${process.platform} ${process.arch}`),
    },
    inject: ['scripts/build/headers.ts'],
    plugins: [withCedarBeside, withoutZodLocales],
    write: false,
  });
  await mkdir('dist/chunks', { recursive: true });
  await copyFile(WASM_FILE, 'dist/chunks/cedar.wasm');
  await Promise.all(
    outputFiles.map(async ({ path, text }) => {
      const { code } = await transform(text, {
        format: 'cjs',
        platform: 'node',
        target: EDITOR_NODE,
        supported: { 'dynamic-import': false },
        define: { 'import.meta.filename': '__filename', 'import.meta.url': '__filename' },
        minify: true,
      });
      await writeFile(path, code);
      const filename = basename(path);
      if (filename === 'oxagen.cjs') return;
      const script = new Script(Module.wrap(code), { filename });
      // For server/cli/launch.ts.
      await writeFile(`${path}.bytecode`, script.createCachedData());
    }),
  );
  await chmod('dist/oxagen.cjs', 0o755);
}
