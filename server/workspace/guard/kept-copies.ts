// Whatever gives way when a guarded file is put back is kept here first.
import { cpSync, existsSync, mkdirSync, mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { dirname, join, parse, relative } from 'node:path';
import { isInside } from '../../core/paths.ts';
import { statusOf } from '../look-up.ts';

const KEPT_MS = 30 * 24 * 60 * 60 * 1000;

function prune(store: string): void {
  for (const name of readdirSync(store)) {
    const path = join(store, name);
    const age = Date.now() - (statusOf(path)?.mtimeMs ?? Date.now());
    try {
      if (age > KEPT_MS) rmSync(path, { recursive: true });
    } catch {
      // An old copy that won't go must not keep a new one from being made.
    }
  }
}

/** The copies of one command. */
export class KeptCopies {
  /** Undefined until something is kept. */
  folder: string | undefined;

  constructor(
    private readonly store: string,
    private readonly project: string,
  ) {}

  keep(path: string): void {
    if (this.folder === undefined) {
      if (existsSync(this.store)) prune(this.store);
      mkdirSync(this.store, { recursive: true, mode: 0o700 });
      const time = new Date().toISOString().slice(0, 19).replaceAll(':', '-');
      this.folder = mkdtempSync(join(this.store, `${time}-`));
    }
    const start = isInside(this.project, path) ? this.project : parse(path).root;
    const copy = join(this.folder, relative(start, path));
    mkdirSync(dirname(copy), { recursive: true });
    cpSync(path, copy, { recursive: true, verbatimSymlinks: true, preserveTimestamps: true });
  }

  setAside(path: string): void {
    this.keep(path);
    rmSync(path, { recursive: true });
  }
}
