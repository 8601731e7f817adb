import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

/** A first window with no walkthrough, and no second chat to mistake for Oxagen's. */
export const QUIET_SETTINGS = {
  'workbench.startupEditor': 'none',
  'workbench.secondarySideBar.defaultVisibility': 'hidden',
  'chat.disableAIFeatures': true,
};

/** Sets up a profile in `folder`, unless one is there, and returns the flags that select it. */
export function prepareProfile(folder: string): string[] {
  const data = join(folder, 'data');
  const settings = join(data, 'User', 'settings.json');
  if (!existsSync(settings)) {
    mkdirSync(join(data, 'User'), { recursive: true });
    writeFileSync(settings, JSON.stringify(QUIET_SETTINGS, null, 2));
  }
  return ['--user-data-dir', data, '--extensions-dir', join(folder, 'extensions')];
}
