// What the panel and the extension say to each other about settings. Types only.
import type { Scope } from '../../server/protocol/configuration.ts';
import type { PageSetting } from '../../server/protocol/configuration-requests.ts';
import type { Memory } from '../../server/protocol/memory.ts';
import type { SettingCommand } from '../../server/protocol/setting-commands.ts';

export type SettingsIntent =
  | { type: 'list-settings'; keys: string[] }
  | { type: 'setting-command'; name: SettingCommand; argument: string }
  | { type: 'memory-status'; id: string }
  /** With no `text`, the key is taken out of the scope's file. */
  | { type: 'set-setting'; key: string; scope: Scope; text?: string };

export interface SettingsOutcome {
  settings?: PageSetting[];
  /** Of a setting command. */
  answer?: string;
  memoryStatus?: Memory['status'];
}
