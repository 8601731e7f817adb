import { readdir, readFile, stat } from 'node:fs/promises';
import { homedir } from 'node:os';
import { resolve } from 'node:path';
import { undefinedIfMissing } from '../core/failure.ts';
import { displayPath, type Environment, isInside } from '../core/paths.ts';
import { formatBytes } from '../core/text.ts';
import { ToolError } from '../core/tool.ts';
import type { FolderEntry, Workspace } from '../core/workspace.ts';
import { findShell, runCommand } from './processes/shell.ts';
import { realPath } from './real-path.ts';
import { searchFiles, walkFiles } from './ripgrep.ts';
import { safeWrite } from './safe-write.ts';
import type { Sandbox } from './sandbox/sandbox.ts';

const LARGEST_FILE = 100 * 1024 * 1024;

/** Node would create these, and then other programs could neither open nor delete them. */
const isReservedName = (name: string): boolean =>
  /^(con|prn|aux|nul|com\d|lpt\d) *(\.|$)|[. ]$|[<>:"|?*]/i.test(name);

/** The files on this machine under `root`, which is a real path. Commands get `env`. */
export function localWorkspace(
  root: string,
  env: Environment,
  sandboxNow?: () => Promise<Sandbox | undefined>,
): Workspace {
  const shell = findShell(env);
  const display = (path: string): string => displayPath(root, path);

  async function requireExisting(path: string): Promise<void> {
    const info = await stat(path).catch(undefinedIfMissing);
    if (!info) throw new ToolError(`${display(path)} does not exist. Check the path with glob.`);
    if (!info.isFile() && !info.isDirectory()) throw notRegular(path);
  }

  /** Reading a pipe or a device could wait for ever. */
  function notRegular(path: string): ToolError {
    return new ToolError(`${display(path)} is not a regular file. Use bash if you need it.`);
  }

  return {
    root,
    shellName: shell.name,
    display,
    async resolve(path) {
      const named = resolve(root, path.replace(/^~(?=$|[\\/])/, homedir));
      return { named, path: await realPath(named) };
    },
    async write(path, bytes) {
      if (
        process.platform === 'win32' &&
        display(path)
          .split('/')
          .slice(isInside(root, path) ? 0 : 1)
          .some(isReservedName)
      )
        throw new ToolError(
          `Windows can't have a file named ${display(path)}. Choose another name.`,
        );
      await safeWrite(path, bytes);
      return undefined;
    },

    async run(command, options) {
      const sandbox = await sandboxNow?.();
      if (!sandbox) return runCommand(shell, command, { cwd: root, env }, options);
      return sandbox.confine((launch) =>
        runCommand(shell, command, { cwd: root, ...launch }, options),
      );
    },

    async read(path) {
      const info = await stat(path).catch(undefinedIfMissing);
      if (!info) return undefined;
      if (info.isDirectory()) throw new ToolError(`${display(path)} is a folder. Use list_dir.`);
      if (!info.isFile()) throw notRegular(path);
      if (info.size > LARGEST_FILE) {
        throw new ToolError(
          `${display(path)} is ${formatBytes(info.size)}, over the limit of ` +
            `${formatBytes(LARGEST_FILE)}. Use grep, or bash with head, tail or sed.`,
        );
      }
      return readFile(path);
    },

    async list(folder) {
      await requireExisting(folder);
      const entries = await readdir(folder, { withFileTypes: true }).catch(undefinedIfMissing);
      if (!entries) throw new ToolError(`${display(folder)} is a file. Use read_file.`);
      return entries.map((entry): FolderEntry => {
        if (entry.isSymbolicLink()) return { name: entry.name, kind: 'link' };
        return { name: entry.name, kind: entry.isDirectory() ? 'folder' : 'file' };
      });
    },

    async walk(folder, visit, signal) {
      await requireExisting(folder);
      await walkFiles(folder, visit, signal);
    },

    async search(pattern, path, visit, signal) {
      await requireExisting(path);
      await searchFiles(pattern, path, visit, signal);
    },
  };
}
