// npm start [-- FOLDER]: opens an editor that has the extension, and leaves the user's own alone.
import { once } from 'node:events';
import { statSync } from 'node:fs';
import { createServer } from 'node:net';
import { join, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import {
  findCodeServer,
  type Launcher,
  obtainCodeServer,
  startCodeServer,
} from './editor/code-server.ts';
import { downloadDesktop, findDesktop, hasDisplay, openDesktop } from './editor/desktop.ts';
import { CACHE } from './editor/programs.ts';
import { packageExtension } from './editor/vsix.ts';

/** The browser keeps keys and drafts by address, so the same port is tried first every time. */
const USUAL_PORT = 8731;

async function openEditor(folder: string): Promise<void> {
  const desktop = hasDisplay() && findDesktop();
  if (desktop) return openDesktop(desktop, folder);
  const codeServer = findCodeServer();
  if (codeServer) return serve(codeServer, folder);
  const downloaded = hasDisplay() && (await downloadDesktop());
  if (downloaded) return openDesktop(downloaded, folder);
  return serve(obtainCodeServer(), folder);
}

async function serve(launcher: Launcher, folder: string): Promise<void> {
  const server = await startCodeServer({
    launcher,
    profile: join(CACHE, 'browser'),
    vsix: await packageExtension(),
    port: (await isFree(USUAL_PORT)) ? USUAL_PORT : 0,
    env: process.env,
  });
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => server.stop());
  console.log(`
Open      ${server.url}/?folder=${encodeURIComponent(folder)}
Password  ${server.password}

Then click the Oxagen icon in the activity bar. Ctrl+C stops the editor.`);
}

async function isFree(port: number): Promise<boolean> {
  const probe = createServer().listen(port, '127.0.0.1');
  try {
    await once(probe, 'listening');
    await once(probe.close(), 'close');
    return true;
  } catch {
    return false;
  }
}

try {
  const { positionals } = parseArgs({ allowPositionals: true });
  // npm runs scripts in the checkout, and names the folder that it was called from in INIT_CWD.
  const folder = resolve(process.env.INIT_CWD ?? '.', positionals[0] ?? '.');
  if (!statSync(folder, { throwIfNoEntry: false })?.isDirectory()) {
    throw new Error(`${folder} is not a folder.`);
  }
  await openEditor(folder);
} catch (error) {
  console.error(error instanceof Error ? error.message : error);
  process.exitCode = 1;
}
