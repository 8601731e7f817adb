import { type FSWatcher, mkdirSync, readdirSync, watch } from 'node:fs';
import { join } from 'node:path';
import type { FleetState } from '../../protocol/fleet.ts';
import { fleetsFolder, listFleets } from '../../workflows/fleet/store.ts';

const CRASH_CHECK_MS = 3000;

/** One folder's fleets, read again only when their files change. */
export class FleetWatch {
  private readonly watchers = new Map<string, FSWatcher>();
  private known?: FleetState[];
  private crashCheck?: NodeJS.Timeout;

  constructor(
    readonly root: string,
    private readonly onChange: () => void,
  ) {}

  private readonly forget = (): void => {
    this.known = undefined;
    this.onChange();
  };

  private follow(folder: string): void {
    if (this.watchers.has(folder)) return;
    const watcher = watch(folder, { persistent: false }, this.forget);
    this.watchers.set(folder, watcher.on('error', this.forget));
  }

  /** Before they are read, so that no change falls in between. */
  private followAll(): void {
    const top = fleetsFolder(this.root);
    mkdirSync(top, { recursive: true, mode: 0o700 });
    const folders = new Set([top]);
    this.follow(top);
    for (const name of readdirSync(top)) folders.add(join(top, name));
    for (const [folder, watcher] of this.watchers) {
      if (folders.has(folder)) continue;
      watcher.close();
      this.watchers.delete(folder);
    }
    for (const folder of folders) this.follow(folder);
  }

  get fleets(): FleetState[] {
    if (this.known) return this.known;
    try {
      this.followAll();
    } catch {
      // A fleet was removed meanwhile, and that change brings another look.
    }
    this.known = listFleets(this.root);
    clearTimeout(this.crashCheck);
    // A process that is killed changes no file.
    if (this.known.some(({ status }) => status === 'running'))
      this.crashCheck = setTimeout(this.forget, CRASH_CHECK_MS).unref();
    return this.known;
  }

  close(): void {
    clearTimeout(this.crashCheck);
    for (const watcher of this.watchers.values()) watcher.close();
  }
}
