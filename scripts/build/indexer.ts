import { copyFile, mkdir } from 'node:fs/promises';
import { basename } from 'node:path';
import { GRAMMARS } from '../../server/graph/file-kinds.ts';
import { bundle, bundledFiles } from './bundle.ts';
import { COMMON_JS } from './target.ts';

/** The process that parses files for the code graph, and its grammars. */
export async function bundleIndexer(): Promise<void> {
  await bundle({
    ...COMMON_JS,
    entryPoints: ['server/graph/index/indexer.ts'],
    outfile: 'dist/indexer.cjs',
    define: { 'import.meta.filename': '__filename' },
    alias: { 'web-tree-sitter': './node_modules/web-tree-sitter/web-tree-sitter.cjs' },
  });
  const files = [
    'web-tree-sitter/web-tree-sitter.wasm',
    ...GRAMMARS.map((name) => `@vscode/tree-sitter-wasm/wasm/tree-sitter-${name}.wasm`),
  ];
  await mkdir('dist/grammars', { recursive: true });
  for (const file of files) {
    await copyFile(`node_modules/${file}`, `dist/grammars/${basename(file)}`);
    bundledFiles.add(`node_modules/${file}`);
  }
}
