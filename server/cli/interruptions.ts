export const INTERRUPTED = 130;
const LINGER_MS = 500;

/** The first signal stops the turn in good order; a second ends the process. */
export function interruptions(): AbortSignal {
  const controller = new AbortController();
  for (const name of ['SIGINT', 'SIGTERM', 'SIGHUP']) {
    process.on(name, () =>
      controller.signal.aborted ? process.exit(INTERRUPTED) : controller.abort(),
    );
  }
  // The reader has gone, as with `| head`.
  for (const stream of [process.stdout, process.stderr])
    stream.on('error', () => controller.abort());
  // What was given up on, such as a language server that says nothing, must not hold up the exit.
  controller.signal.addEventListener('abort', () => {
    setInterval(() => process.exitCode === undefined || process.exit(), LINGER_MS).unref();
  });
  return controller.signal;
}
