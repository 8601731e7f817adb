// What keeps the daemon alive.

const IDLE_MS = 30 * 60_000;

export class Workload {
  private readonly running = new Map<Promise<unknown>, string | undefined>();
  private readonly stopping = new AbortController();
  private idle?: NodeJS.Timeout;

  constructor(private readonly onIdle: () => void) {
    this.rest();
  }

  get descriptions(): string[] {
    return [...new Set(this.running.values())].filter((text) => text !== undefined);
  }

  private rest(): void {
    if (this.running.size === 0) this.idle = setTimeout(this.onIdle, IDLE_MS);
  }

  /**
   * The daemon stays until `work` settles, whatever becomes of the caller. Its signal aborts when
   * the daemon is told to stop. `daemon status` lists the description.
   */
  hold<Result>(
    work: (signal: AbortSignal) => Promise<Result>,
    description?: string,
  ): Promise<Result> {
    const done = Promise.resolve().then(() => work(this.stopping.signal));
    const ended: Promise<unknown> = Promise.allSettled([done]).then(() => {
      this.running.delete(ended);
      this.rest();
    });
    clearTimeout(this.idle);
    this.running.set(ended, description);
    return done;
  }

  /** Tells all work to end, and resolves when it has. */
  async stop(): Promise<void> {
    this.stopping.abort();
    await Promise.all(this.running.keys());
  }
}
