import { spawn } from 'node:child_process';
import { createInterface } from 'node:readline';
import type { Environment } from '../../core/paths.ts';
import { beginSignIn } from '../../mcp/oauth/sign-in.ts';
import type { McpServer } from '../../mcp/server.ts';
import { tell } from '../terminal.ts';

const OPENERS: Partial<Record<NodeJS.Platform, string[]>> = {
  darwin: ['open'],
  win32: ['rundll32', 'url.dll,FileProtocolHandler'],
};

/** If this fails, the address is on the screen. */
function openBrowser(url: string, { BROWSER: chosen }: Environment): void {
  if (!chosen && !process.stderr.isTTY) return;
  const [program = 'xdg-open', ...args] = chosen ? [chosen] : (OPENERS[process.platform] ?? []);
  spawn(program, [...args, url], { stdio: 'ignore', detached: true })
    .on('error', () => {})
    .unref();
}

export async function signInFromTerminal(server: McpServer, env: Environment): Promise<void> {
  const pending = await beginSignIn(server);
  if (!pending) return;
  tell(`Open this page to sign in:\n\n  ${pending.url}\n`);
  tell('If the browser is on another machine, paste the address that it ends on here.');
  openBrowser(pending.url, env);
  const lines = createInterface({ input: process.stdin, terminal: false });
  lines.on('line', (line) => {
    if (line.trim() && !pending.paste(line.trim())) tell('That address is not from this sign-in.');
  });
  try {
    await pending.done;
  } finally {
    lines.close();
    process.stdin.destroy();
  }
}
