/** How long to go on reading after a process exits, in case a child of its holds the pipe. */
export const DRAIN_MS = 100;

/** Resolves with `promise`, or with `fallback` once the time is up and waiting input was read. */
export function within<T>(ms: number, promise: Promise<T>, fallback: T): Promise<T> {
  return new Promise((resolve, reject) => {
    const timer = setTimeout(() => setImmediate(resolve, fallback), ms);
    promise.then(resolve, reject).finally(() => clearTimeout(timer));
  });
}
