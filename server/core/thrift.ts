let isThrifty = false;

/**
 * From now on V8 collects garbage sooner instead of growing its heap. Not for start-up: under a changed
 * flag V8 refuses all stored bytecode, Node's own too, which is also why it is changed back at the end.
 */
export function favourMemory(): void {
  if (isThrifty) return;
  isThrifty = true;
  const { setFlagsFromString } = process.getBuiltinModule('node:v8');
  setFlagsFromString('--optimize-for-size');
  process.prependListener('exit', () => setFlagsFromString('--no-optimize-for-size'));
}
