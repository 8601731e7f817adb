// A private git directory over one of the user's trees. It finds what a command changed, and
// holds the content from before. It borrows the user's objects, and writes nothing of theirs.
import { existsSync, type Stats } from 'node:fs';
import { link, mkdir, readFile, rm, stat, writeFile } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { undefinedIfMissing } from '../../core/failure.ts';
import { formatBytes } from '../../core/text.ts';
import { draftBeside } from '../drafts.ts';
import { git, recordsOf } from '../git/git.ts';
import { withLock } from '../lock.ts';
import { statusOf } from '../look-up.ts';

export const LARGEST_FILE = 10 * 1024 * 1024;
const MOST_NEW_BYTES = 500 * 1024 * 1024;
const MOST_NEW_FILES = 200_000;
const SUBMODULE = '160000';
/** A record of `ls-files -z --stage --debug`. Without its size, a large file only costs time. */
const INDEX_ENTRY = /^((\d+) \w+ (\d)\t[^\0]*\0)(?:(?: .*\n)*? +size: (\d+))?/gm;

/** What is rebuilt from a lock file, and would swamp a folder that has no ignore file. */
const NEVER_KEPT = ['node_modules/', '.venv/', '__pycache__/', '.oxagen-*.tmp'];
/** Content is kept byte for byte, whatever the project's attributes say. */
const RAW = '* -text -eol -filter -ident -working-tree-encoding\n';

/** A path whose content isn't what the index has. */
export interface Difference {
  path: string;
  /** Absent for a file that the index doesn't have. */
  indexed?: { mode: string; oid: string };
  /** Absent for a file that is gone. */
  info?: Stats;
}

export interface Snapshot {
  index: string;
  /** Files too large to keep, as they were. */
  oversized: Map<string, Stats>;
  /** The repositories inside this one, which need shadows of their own. */
  nested: string[];
}

function infoOf(path: string): Stats | undefined {
  const info = statusOf(path);
  return info?.isFile() || info?.isSymbolicLink() ? info : undefined;
}

const isOversized = (info?: Stats): info is Stats => (info?.size ?? 0) > LARGEST_FILE;

/** The entries of the user's index that ours starts with, as `update-index --index-info` reads them. */
function entriesToBorrow(listing: string): string {
  let entries = '';
  for (const [, entry, mode, stage, size = 0] of listing.matchAll(INDEX_ENTRY))
    if (stage === '0' && mode !== SUBMODULE && Number(size) <= LARGEST_FILE) entries += entry;
  return entries;
}

export class Shadow {
  constructor(
    readonly tree: string,
    private readonly folder: string,
    private readonly signal?: AbortSignal,
  ) {}

  private git(
    args: string[],
    input?: string,
    index?: string,
    mostRecords?: number,
  ): Promise<Buffer> {
    const env = {
      GIT_DIR: this.folder,
      GIT_WORK_TREE: this.tree,
      GIT_INDEX_FILE: index ?? join(this.folder, 'index'),
    };
    return git(['-c', 'core.splitIndex=false', '-c', 'core.autocrlf=false', ...args], {
      cwd: this.tree,
      env,
      input,
      mostRecords,
      signal: this.signal,
    });
  }

  /** The user's index names objects that we can borrow. Only the names are taken from it. */
  private async create(): Promise<void> {
    await rm(this.folder, { recursive: true, force: true });
    await mkdir(join(this.folder, 'info'), { recursive: true, mode: 0o700 });
    const theirs = (args: string[]): Promise<Buffer> =>
      existsSync(join(this.tree, '.git'))
        ? git(args, { cwd: this.tree }).catch(() => Buffer.alloc(0))
        : Promise.resolve(Buffer.alloc(0));
    const [about, staged] = await Promise.all([
      theirs([
        'rev-parse',
        '--git-path',
        'objects',
        '--git-path',
        'info/exclude',
        '--show-object-format',
      ]),
      theirs(['ls-files', '-z', '--stage', '--debug']),
    ]);
    const [objects, exclude, format = 'sha1'] = about.toString().split('\n').filter(Boolean);
    await git(
      ['init', '--quiet', '--bare', '--template=', `--object-format=${format}`, this.folder],
      { cwd: this.tree },
    );
    const excluded =
      exclude && (await readFile(resolve(this.tree, exclude), 'utf8').catch(undefinedIfMissing));
    await writeFile(join(this.folder, 'info/exclude'), [...NEVER_KEPT, excluded ?? ''].join('\n'));
    await writeFile(join(this.folder, 'info/attributes'), RAW);
    if (objects)
      await writeFile(
        join(this.folder, 'objects/info/alternates'),
        `${resolve(this.tree, objects, '.')}\n`,
      );

    await this.git(['update-index', '-z', '--index-info'], entriesToBorrow(staged.toString()));
    // This compares each file with its object, so one that git converted shows as changed.
    await this.git(['update-index', '-q', '--ignore-missing', '--refresh']);
    await writeFile(join(this.folder, 'ready'), '0');
  }

  async differences(index?: string): Promise<{ files: Difference[]; nested: string[] }> {
    const [modified, others] = await Promise.all([
      this.git(['diff-files', '-z', '--raw', '--no-abbrev', '--no-renames'], undefined, index).then(
        recordsOf,
      ),
      this.git(
        ['ls-files', '-z', '--others', '--exclude-standard'],
        undefined,
        index,
        MOST_NEW_FILES,
      ).then(recordsOf),
    ]);
    if (others.length > MOST_NEW_FILES)
      throw new Error(`it has over ${MOST_NEW_FILES} files that git doesn't track`);
    const files: Difference[] = others
      .filter((path) => !path.endsWith('/'))
      .map((path) => ({ path }));
    for (let at = 0; at < modified.length; at += 2) {
      const [mode = '', , oid = ''] = modified[at]?.slice(1).split(' ') ?? [];
      files.push({ path: modified[at + 1] ?? '', indexed: { mode, oid } });
    }
    for (const file of files) file.info = infoOf(join(this.tree, file.path));
    return {
      files,
      nested: others.filter((path) => path.endsWith('/')).map((path) => resolve(this.tree, path)),
    };
  }

  private async catchUp(): Promise<Snapshot> {
    const ready = join(this.folder, 'ready');
    // Nothing here is needed once a command is over, so a shadow that has grown just starts again.
    let stored = Number(await readFile(ready, 'utf8').catch(() => Number.NaN));
    if (!(stored < 2 * MOST_NEW_BYTES)) {
      await this.create();
      stored = 0;
    }
    const { files, nested } = await this.differences();
    const kept = files.filter(({ info }) => info && !isOversized(info));
    const dropped = files.filter(({ info, indexed }) => indexed && (!info || isOversized(info)));
    const bytes = kept.reduce((sum, { info }) => sum + (info?.size ?? 0), 0);
    if (bytes > MOST_NEW_BYTES)
      throw new Error(`it has over ${formatBytes(MOST_NEW_BYTES)} that git doesn't have`);
    const listed = (some: Difference[]): string => some.map(({ path }) => `${path}\0`).join('');
    if (dropped.length > 0)
      await this.git(['update-index', '--force-remove', '-z', '--stdin'], listed(dropped));
    if (kept.length > 0) {
      await this.git(
        ['update-index', '--add', '--remove', '--replace', '-z', '--stdin'],
        listed(kept),
      );
      await writeFile(ready, String(stored + bytes));
    }
    // git replaces an index by renaming, so a link to this one stays as it is now.
    const index = draftBeside(join(this.folder, 'index'));
    if (await stat(join(this.folder, 'index')).catch(undefinedIfMissing))
      await link(join(this.folder, 'index'), index);
    const oversized = new Map(
      files.flatMap(({ path, info }) => (isOversized(info) ? [[path, info] as const] : [])),
    );
    return { index, oversized, nested };
  }

  private async locked<Result>(work: () => Promise<Result>): Promise<Result> {
    await mkdir(resolve(this.folder, '..'), { recursive: true, mode: 0o700 });
    return withLock(`${this.folder}.lock`, async () => {
      // Only a crash leaves git's own lock behind, since we hold ours.
      await rm(join(this.folder, 'index.lock'), { force: true });
      return work();
    });
  }

  snapshot(): Promise<Snapshot> {
    return this.locked(() => this.catchUp());
  }

  /** Does the slow part of a repository's first snapshot. It copies no file. */
  async prepare(): Promise<void> {
    const isDue = (): boolean =>
      existsSync(join(this.tree, '.git')) && !existsSync(join(this.folder, 'ready'));
    if (isDue()) await this.locked(async () => (isDue() ? this.create() : undefined));
  }

  /** By object id. One that the user's git has since pruned is left out. */
  async contents(oids: string[]): Promise<Map<string, Buffer>> {
    const found = new Map<string, Buffer>();
    const output =
      oids.length > 0
        ? await this.git(['cat-file', '--batch'], `${oids.join('\n')}\n`)
        : Buffer.alloc(0);
    for (let at = 0; at < output.length;) {
      const lineEnd = output.indexOf('\n', at);
      const [oid = '', type, size] = output.toString('utf8', at, lineEnd).split(' ');
      at = lineEnd + 1;
      if (type !== 'blob') continue;
      found.set(oid, output.subarray(at, at + Number(size)));
      at += Number(size) + 1;
    }
    return found;
  }
}
