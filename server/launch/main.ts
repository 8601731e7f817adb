#!/usr/bin/env node
// Built once for each program, as the small file that Node is given.
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { compile } from './bytecode.ts';
import type { PROGRAMS, Program } from './programs.ts';

/** Set by the build. `BUILD` is the bundle's digest. */
declare const PROGRAM: Program;
declare const BUILD: string;

const bundle = join(dirname(import.meta.filename), 'core', 'bundle.js');
const loaded = { exports: {} as { PROGRAMS: typeof PROGRAMS } };
compile(bundle, BUILD).runInThisContext()(loaded, createRequire(bundle), bundle);
void loaded.exports.PROGRAMS[PROGRAM]();
