import { join } from 'node:path';
import { prepareProfile } from './profile.ts';
import { CACHE, findProgram, run } from './programs.ts';

export function hasDisplay(): boolean {
  const { DISPLAY, WAYLAND_DISPLAY, SSH_CONNECTION } = process.env;
  return process.platform === 'linux' ? Boolean(DISPLAY || WAYLAND_DISPLAY) : !SSH_CONNECTION;
}

export function findDesktop(): string | undefined {
  return findProgram('code', 'code-insiders', 'codium');
}

/** Returns nothing when the download fails. */
export async function downloadDesktop(): Promise<string | undefined> {
  const { downloadAndUnzipVSCode, resolveCliPathFromVSCodeExecutablePath } = await import(
    '@vscode/test-electron'
  );
  try {
    const executable = await downloadAndUnzipVSCode({ cachePath: join(CACHE, 'vscode') });
    return resolveCliPathFromVSCodeExecutablePath(executable);
  } catch (error) {
    console.warn(`Could not download VS Code: ${error instanceof Error ? error.message : error}`);
    return undefined;
  }
}

/** Opens a window that loads the extension from this checkout, in a profile of its own. */
export function openDesktop(program: string, folder: string): void {
  run(program, [
    ...prepareProfile(join(CACHE, 'desktop')),
    `--extensionDevelopmentPath=${process.cwd()}`,
    // A downloaded build's sandbox helper lacks the ownership that Linux demands of it.
    ...(process.platform === 'linux' && program.startsWith(CACHE) ? ['--no-sandbox'] : []),
    '--new-window',
    folder,
  ]);
}
