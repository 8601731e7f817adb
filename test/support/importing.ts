// Real git repositories to import from and into.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { mkdirSync, symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { world } from './oxagen.ts';
import { scratchFolder, writeFiles } from './project.ts';

const IDENTITY = ['-c', 'user.name=Tester', '-c', 'user.email=tester@example.test'];

export const gitIn = (cwd, ...args) =>
  execFileSync('git', [...IDENTITY, ...args], {
    cwd,
    env: { PATH: process.env.PATH },
    encoding: 'utf8',
    maxBuffer: 1 << 28,
    stdio: 'pipe',
  }).trimEnd();

export function commit(root, files = {}) {
  writeFiles(root, files);
  gitIn(root, 'add', '--all', '--force');
  gitIn(root, 'commit', '--quiet', '--allow-empty', '--message=Work');
}

export function codeRepository(files, links = {}, root = scratchFolder()) {
  gitIn(root, 'init', '--quiet', '--initial-branch=main');
  for (const [name, target] of Object.entries(links)) {
    mkdirSync(dirname(join(root, name)), { recursive: true });
    symlinkSync(target, join(root, name));
  }
  commit(root, files);
  return root;
}

export function bareRepository() {
  const folder = scratchFolder();
  gitIn(folder, 'init', '--quiet', '--bare', '--initial-branch=main');
  return folder;
}

/** A world whose project is a repository with `files` committed. */
export async function importWorld(files, { links, ...options } = {}) {
  const place = await world(options);
  codeRepository(files, links, place.root);
  async function json(...args) {
    const { code, stdout, stderr } = await place.run([...args, '--json']);
    assert.equal(code, 0, stdout + stderr);
    return JSON.parse(stdout);
  }
  return {
    ...place,
    json,
    scan: async (...args) => (await json('repo', 'scan', ...args)).files,
    import: (...args) => json('steering', 'import', '--yes', ...args),
    merge: (...args) => json('steering', 'merge', ...args),
  };
}

export const pathsAt = (repo, ref) => gitIn(repo, 'ls-tree', '-r', '--name-only', ref).split('\n');

/** The text of each file under `folder`, by path. */
export const textsAt = (repo, ref, folder = '') =>
  Object.fromEntries(
    pathsAt(repo, ref)
      .filter((path) => path.startsWith(folder))
      .map((path) => [path, gitIn(repo, 'show', `${ref}:${path}`)]),
  );
