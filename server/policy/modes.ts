import type { Mode } from '../protocol/modes.ts';
import type { Act } from './act.ts';
import type { Effect } from './rule.ts';

type Need = 'reading' | 'edits' | 'commands';

const EFFECTS: Record<Mode, Record<Need, Effect>> = {
  ask: { reading: 'allow', edits: 'ask', commands: 'ask' },
  'auto-edit': { reading: 'allow', edits: 'allow', commands: 'ask' },
  readonly: { reading: 'allow', edits: 'deny', commands: 'deny' },
  bypass: { reading: 'allow', edits: 'allow', commands: 'allow' },
  unattended: { reading: 'allow', edits: 'allow', commands: 'allow' },
  'allow-only': { reading: 'deny', edits: 'deny', commands: 'deny' },
};

const PHRASES: Record<Effect, string> = {
  allow: 'allows',
  ask: 'needs approval for',
  deny: 'does not allow',
};

function needOf(act: Act): Need {
  if (act.kind === 'write') return 'edits';
  const onlyReads =
    act.kind === 'read' || act.kind === 'subagent' || (act.kind === 'exec' && act.isHarmless);
  return onlyReads ? 'reading' : 'commands';
}

/** What happens to an act on which no rule has an opinion. */
export function modeDefault(act: Act, mode: Mode): { verdict: Effect; reason: string } {
  const need = needOf(act);
  const verdict = EFFECTS[mode][need];
  if (mode === 'allow-only')
    return { verdict, reason: 'No allow rule covers it, and this mode needs one.' };
  return { verdict, reason: `The ${mode} mode ${PHRASES[verdict]} ${need}.` };
}
