export interface RunningDaemon {
  state: 'running';
  pid: number;
  version: string;
  /** False for one that another installation or build started. It then serves none of our calls. */
  isSameBuild: boolean;
  startedAt: number;
  memoryBytes: number;
  /** How many calls it has served. */
  calls: number;
  /** The folders whose code graph it has been asked for. */
  folders: string[];
  /** What it is doing for no waiting caller. It stays until that is done. */
  work: string[];
}

export type DaemonStatus =
  RunningDaemon | { state: 'unresponsive'; pid: number } | { state: 'stopped' };

/** What the daemon sends during a call. An empty one only shows that it is alive. */
export interface DaemonMessage {
  /** Proves that this is the daemon that wrote the record. It comes first. */
  greeting?: string;
  note?: unknown;
  /** The caller sends `{ answer }` back. */
  question?: unknown;
  /** One of these comes last. */
  done?: { result: unknown };
  error?: string;
}
