import type { EventEmitter } from 'node:events';

/** Emitted on `process`. Under a changed flag V8 refuses stored bytecode, so this is the time to save it. */
export const BEFORE_FLAGS_CHANGE = 'oxagen:before-flags-change';

const THRIFTY_FLAGS = [
  // Collect garbage sooner, instead of growing the heap.
  '--optimize-for-size',
  '--semi-space-growth-factor=1',
  // Optimising a generated validator takes 50 MB, which the process never gives back.
  '--max-optimized-bytecode-size=4000',
];

let isThrifty = false;

/** For a process that will run for long. At start-up it would cost Node its own bytecode. */
export function favourMemory(): void {
  if (isThrifty) return;
  isThrifty = true;
  (process as EventEmitter).emit(BEFORE_FLAGS_CHANGE);
  const { setFlagsFromString } = process.getBuiltinModule('node:v8');
  for (const flag of THRIFTY_FLAGS) setFlagsFromString(flag);
}
