// Finds the files that a written path, a module's name or an import means.
import { posix } from 'node:path';
import type { IndexedFile } from '../corpus.ts';

const withoutEnding = (path: string): string => path.replace(/\.\w{1,6}$/, '');
/** A package's own file goes by its folder's name. */
const moduleOf = (path: string): string =>
  withoutEnding(path).replace(/\/(__init__|index|mod)$/, '');
const lastPart = (path: string): string => path.slice(path.lastIndexOf('/') + 1);

function sharedEnd(a: string, b: string): number {
  const [ours, theirs] = [a.split('/'), b.split('/')];
  let shared = 0;
  while (shared < ours.length && ours.at(-1 - shared) === theirs.at(-1 - shared)) shared++;
  return shared;
}

export class PathFinder {
  private readonly byName: Map<string, number[]>;
  private readonly byPath: Map<string, number>;
  private readonly modules: string[];

  constructor(private readonly files: IndexedFile[]) {
    this.modules = files.map(({ path }) => moduleOf(path));
    this.byName = Map.groupBy(files.keys(), (index) => lastPart(this.modules[index] ?? ''));
    this.byPath = new Map(files.map(({ path }, index) => [path, index]));
  }

  indexOf(path: string): number | undefined {
    return this.byPath.get(path);
  }

  /** The source files that have this name, without its ending. */
  called(name: string): number[] {
    return (this.byName.get(name) ?? []).filter((index) => this.files[index]?.kind === 'source');
  }

  private closest(module: string, fits: (index: number, shared: number) => boolean): number[] {
    const scored = (this.byName.get(lastPart(module)) ?? [])
      .map((index) => ({ index, shared: sharedEnd(module, this.modules[index] ?? '') }))
      .filter(({ index, shared }) => fits(index, shared));
    const most = scored.reduce((best, { shared }) => Math.max(best, shared), 0);
    return scored.filter(({ shared }) => shared === most).map(({ index }) => index);
  }

  /** A report's path starts on another machine, so the files that end most like it are meant. */
  named(path: string): number[] {
    const module = moduleOf(path);
    // A compiled file's trace names its source with another ending.
    const name = lastPart(path).replace(/\.([cm]?[jt]sx?|pyc?)$/, '.');
    return this.closest(module, (index, shared) => {
      const isEnough = shared > 1 || !module.includes('/') || !this.modules[index]?.includes('/');
      return isEnough && lastPart(this.files[index]?.path ?? '').startsWith(name);
    });
  }

  /** `a/b/c/Name` may go on into the module, so its longest start that is a file counts. */
  module(parts: string): number[] {
    for (let module = parts; module.includes('/'); module = posix.dirname(module)) {
      const found = this.closest(module, (_index, shared) => shared > 1);
      if (found.length > 0) return found;
    }
    return [];
  }

  imported(written: string, from: string): number[] {
    const dots = /^\.+(?=\w|$)/.exec(written)?.[0];
    const relative = dots
      ? '../'.repeat(dots.length - 1) + written.slice(dots.length).replaceAll('.', '/')
      : written;
    if (dots || written.startsWith('.')) {
      const module = moduleOf(posix.join(posix.dirname(from), relative));
      return this.closest(module, (index) => this.modules[index] === module);
    }
    if (/\.h(pp|h|xx)?$/.test(written)) return this.named(written);
    return this.module(written.includes('/') ? written : written.replace(/\.|::|\\/g, '/'));
  }

  /** `test_cart.py`, `cart.test.ts` and `CartTest.java` are about the cart. */
  testedBy(path: string): number[] {
    const name = withoutEnding(lastPart(path)).replace(/^test_?|[._](test|spec)$|Tests?$/g, '');
    const subject =
      name.length > 1 ? name : lastPart(posix.dirname(path)).replace(/^test_|_tests?$/g, '');
    const folders = new Set(path.split('/'));
    const found = this.called(subject);
    const nearness = found.map(
      (index) => this.files[index]?.path.split('/').filter((part) => folders.has(part)).length ?? 0,
    );
    const nearest = nearness.reduce((best, each) => Math.max(best, each), 0);
    return found.filter((_index, place) => nearness[place] === nearest);
  }
}

const finders = new WeakMap<IndexedFile[], PathFinder>();

export function finderOf(files: IndexedFile[]): PathFinder {
  const finder = finders.get(files) ?? new PathFinder(files);
  finders.set(files, finder);
  return finder;
}
