// OXAGEN_BENCH_REPO names a git checkout to measure instead of generated code. It is copied first.
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { appendFileSync, cpSync, globSync } from 'node:fs';
import { join } from 'node:path';
import { startServer } from '../support/language-client.ts';
import { COMMAND } from '../support/oxagen.ts';
import { cleanEnvironment, scratchFolder } from '../support/project.ts';
