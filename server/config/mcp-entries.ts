// How the entries of `mcpServers` from several files add up to one server.
import { homedir } from 'node:os';
import { resolve } from 'node:path';
import type { McpServer } from './generated/settings.js';
import { type NamedScript, PROJECT_FOLDER, scriptsIn } from './scripts.ts';

export const isSwitchedOff = (entry?: McpServer): boolean =>
  entry?.disabled === true || entry?.enabled === false;

export function withoutSwitch({ enabled: _on, disabled: _off, ...rest }: McpServer): McpServer {
  return rest;
}

export const isOnlySwitch = (entry: McpServer): boolean =>
  Object.keys(withoutSwitch(entry)).length === 0;

export const definesServer = (entry?: McpServer): boolean =>
  entry?.command !== undefined || entry?.url !== undefined;

/**
 * What a higher entry is merged into. One with its own command or address inherits nothing from
 * another server of its name, or that one's token would go to it.
 */
export function inheritedBy(higher: McpServer, lower: McpServer): McpServer {
  if (definesServer(higher) && !isOnlySwitch(lower)) return {};
  return higher.enabled === undefined && higher.disabled === undefined
    ? lower
    : withoutSwitch(lower);
}

export const withHome = (path: string): string => path.replace(/^~(?=$|[\\/])/, homedir);

/** `folder` is the one that the entry's file configures. */
export const folderOfServer = ({ cwd = '.' }: McpServer, folder: string): string =>
  resolve(folder, withHome(cwd.replace(PROJECT_FOLDER, () => folder)));

export const scriptsOfServer = (entry: McpServer, folder: string): NamedScript[] =>
  scriptsIn([entry.command, entry.args], folderOfServer(entry, folder));
