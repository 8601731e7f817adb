import type { Mode } from '../protocol/modes.ts';
import type { Settings } from './generated/settings.js';
import type { Layer } from './layers.ts';

type DefaultMode = NonNullable<NonNullable<Settings['permissions']>['defaultMode']>;

const MODE_OF: Record<DefaultMode, Mode> = {
  default: 'ask',
  auto: 'ask',
  acceptEdits: 'auto-edit',
  plan: 'readonly',
  bypassPermissions: 'bypass',
  deny: 'allow-only',
  dontAsk: 'allow-only',
};

const NARROWEST_FIRST: Mode[] = ['allow-only', 'readonly', 'ask', 'auto-edit', 'bypass'];

/** The mode that settings start in. An untrusted folder can only narrow the user's. */
export function defaultModeOf(layers: Layer[], isFolderTrusted: boolean): Mode {
  return layers.reduce<Mode>((mode, { scope, settings }) => {
    const name = settings.dangerouslySkipPermissions
      ? 'bypassPermissions'
      : settings.permissions?.defaultMode;
    if (!name) return mode;
    const widens = NARROWEST_FIRST.indexOf(MODE_OF[name]) > NARROWEST_FIRST.indexOf(mode);
    return widens && (scope === 'project' || scope === 'local') && !isFolderTrusted
      ? mode
      : MODE_OF[name];
  }, 'ask');
}
