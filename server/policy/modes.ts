import type { Mode } from '../protocol/modes.ts';
import type { Act } from './act.ts';
import type { Effect } from './rule.ts';

type Need = 'reading' | 'edits' | 'commands' | 'fetching';

const EFFECTS: Record<Mode, Record<Need, Effect>> = {
  ask: { reading: 'allow', edits: 'ask', commands: 'ask', fetching: 'ask' },
  'auto-edit': { reading: 'allow', edits: 'allow', commands: 'ask', fetching: 'ask' },
  readonly: { reading: 'allow', edits: 'deny', commands: 'deny', fetching: 'ask' },
  bypass: { reading: 'allow', edits: 'allow', commands: 'allow', fetching: 'allow' },
  // An address can carry anything out, past the sandbox's list.
  unattended: { reading: 'allow', edits: 'allow', commands: 'allow', fetching: 'ask' },
  'allow-only': { reading: 'deny', edits: 'deny', commands: 'deny', fetching: 'deny' },
};

const PHRASES: Record<Effect, string> = {
  allow: 'allows',
  ask: 'needs approval for',
  deny: 'does not allow',
};

export function needOf(act: Act): Need {
  if (act.kind === 'write') return 'edits';
  if (act.kind === 'fetch') return 'fetching';
  const onlyReads =
    act.kind === 'read' ||
    act.kind === 'subagent' ||
    act.kind === 'skill' ||
    // A proposal has no effect until a person accepts it.
    act.kind === 'memory' ||
    (act.kind === 'exec' && act.isHarmless);
  return onlyReads ? 'reading' : 'commands';
}

/** What happens to an act on which no rule has an opinion. */
export function modeDefault(act: Act, mode: Mode): { verdict: Effect; reason: string } {
  const need = needOf(act);
  const verdict = EFFECTS[mode][need];
  if (act.kind === 'mcp' && mode !== 'allow-only') {
    // A server's word that a tool only reads is no proof, so it earns a question and no more.
    if (mode === 'readonly' && act.claimsToOnlyRead)
      return { verdict: 'ask', reason: 'Only its server says that this tool changes nothing.' };
    const what = mode === 'readonly' ? 'MCP tools that may change things' : 'MCP tools';
    return { verdict, reason: `The ${mode} mode ${PHRASES[verdict]} ${what}.` };
  }
  if (mode === 'allow-only')
    return { verdict, reason: 'No allow rule covers it, and this mode needs one.' };
  return { verdict, reason: `The ${mode} mode ${PHRASES[verdict]} ${need}.` };
}
