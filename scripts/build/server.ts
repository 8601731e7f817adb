import { createHash } from 'node:crypto';
import { chmod, copyFile, mkdir, writeFile } from 'node:fs/promises';
import type { Plugin } from 'esbuild';
import { PROGRAMS } from '../../server/launch/programs.ts';
import { WASM_FILE } from '../../server/policy/cedar/wasm-file.ts';
import { bundle } from './bundle.ts';
import { withPricesBeside } from './prices.ts';
import { COMMON_JS } from './target.ts';

const OWN_PATH = { 'import.meta.filename': '__filename', 'import.meta.url': '__filename' };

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

/** One wide character would double the text in memory. esbuild leaves them in regular expressions. */
const inAscii = (code: string): string =>
  code.replace(/\\[ -~]|\\?([\u0080-\uffff])/g, (escaped, wide?: string) =>
    wide ? `\\u${wide.charCodeAt(0).toString(16).padStart(4, '0')}` : escaped,
  );

/**
 * Bundles all of server/ as one script, which starts much sooner than a hundred chunks do. A module
 * behind `import()` still runs only on first use.
 */
async function bundleCore(): Promise<string> {
  const { outputFiles } = await bundle({
    ...COMMON_JS,
    entryPoints: ['server/launch/programs.ts'],
    // Escapes would change what a raw template holds, so those become calls.
    supported: { 'dynamic-import': false, 'template-literal': false },
    // jsonc-parser's CommonJS build hides its imports from bundlers.
    mainFields: ['module', 'main'],
    // The stand-in for Headers would look at the real one.
    define: { ...OWN_PATH, 'globalThis.Headers': 'undefined' },
    inject: ['scripts/build/headers.ts'],
    plugins: [withCedarBeside, withPricesBeside, withoutZodLocales],
    write: false,
  });
  return `(function (module, require, __filename) {${inAscii(outputFiles[0]?.text ?? '')}\n})`;
}

export async function bundleServer(): Promise<void> {
  await mkdir('dist/core', { recursive: true });
  const core = await bundleCore();
  await writeFile('dist/core/bundle.js', core);
  await copyFile(WASM_FILE, 'dist/core/cedar.wasm');
  const digest = createHash('sha256').update(core).digest('hex').slice(0, 16);
  await Promise.all(
    Object.keys(PROGRAMS).map((program) =>
      bundle({
        ...COMMON_JS,
        entryPoints: ['server/launch/main.ts'],
        outfile: `dist/${program}.cjs`,
        define: { ...OWN_PATH, PROGRAM: JSON.stringify(program), BUILD: JSON.stringify(digest) },
      }),
    ),
  );
  await chmod('dist/oxagen.cjs', 0o755);
}
