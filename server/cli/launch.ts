#!/usr/bin/env node
// Starts the command from the bytecode that the build left beside each chunk.
import { readFileSync } from 'node:fs';
import { createRequire, Module } from 'node:module';
import { Script } from 'node:vm';

/** Set by the build. Bytecode suits only the Node that made it. */
declare const BUILT_WITH: string;

if (BUILT_WITH === `${process.version} ${process.platform} ${process.arch}`) {
  createRequire(import.meta.filename).extensions['.cjs'] = (module, filename) => {
    const source = Module.wrap(readFileSync(filename, 'utf8'));
    const script = new Script(source, {
      filename,
      cachedData: readFileSync(`${filename}.bytecode`),
    });
    script.runInThisContext()(module.exports, module.require.bind(module), module, filename);
  };
}

void import('./main.ts');
