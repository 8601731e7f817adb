import { readFileSync } from 'node:fs';
import { setFlagsFromString } from 'node:v8';
import * as engine from '@cedar-policy/cedar-wasm/web';
import { WASM_FILE } from './wasm-file.ts';

const USUAL_TIERING_BUDGET = 13_000_000;
let isStarted = false;

/** Cedar's engine. Starting it takes as long as the rest of a short run, so it waits until needed. */
export function cedar(): typeof engine {
  if (isStarted) return engine;
  // Optimising it in the background costs more than it saves, and delays the exit.
  setFlagsFromString('--wasm-tiering-budget=2000000000');
  engine.initSync({ module: readFileSync(WASM_FILE) });
  setFlagsFromString(`--wasm-tiering-budget=${USUAL_TIERING_BUDGET}`);
  isStarted = true;
  return engine;
}
