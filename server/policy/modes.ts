import type { Action } from '../core/policy.ts';
import type { Decision } from '../protocol/log.ts';
import type { Mode } from '../protocol/modes.ts';

const VERDICTS: Record<Mode, Record<Action['kind'], Decision['verdict']>> = {
  ask: { read: 'allow', write: 'ask', run: 'ask' },
  'auto-edit': { read: 'allow', write: 'allow', run: 'ask' },
  readonly: { read: 'allow', write: 'deny', run: 'deny' },
  bypass: { read: 'allow', write: 'allow', run: 'allow' },
  unattended: { read: 'allow', write: 'allow', run: 'allow' },
  'allow-only': { read: 'deny', write: 'deny', run: 'deny' },
};

const NOUNS: Record<Action['kind'], string> = { read: 'reading', write: 'edits', run: 'commands' };
const PHRASES: Record<Decision['verdict'], string> = {
  allow: 'allows',
  ask: 'asks before',
  deny: 'does not allow',
};

export function modeDecision({ kind }: Action, mode: Mode): Decision {
  const verdict = VERDICTS[mode][kind];
  return { verdict, cause: 'mode', reason: `The ${mode} mode ${PHRASES[verdict]} ${NOUNS[kind]}.` };
}
