import type { ComponentChildren, VNode } from 'preact';
import { attempt, resumeTurn, show } from '../actions.ts';
import type { PanelProblem, PanelRemedy } from '../messages.ts';
import { dispatch } from '../state/store.ts';
import { Literal } from '../text/literal.tsx';
import { Button } from './button.tsx';
import { Icon } from './icon.tsx';

interface ProblemCardProps {
  problem: PanelProblem;
  /** The conversation has moved on, so there is nothing left to do about it. */
  isPast?: boolean;
  /** Shown beside the remedy's button. */
  children?: ComponentChildren;
}

export function ProblemCard({ problem, isPast = false, children }: ProblemCardProps): VNode {
  const { message, hint, remedy } = problem;
  const isTrust = remedy?.kind === 'trust';
  const tone = (isPast && 'past') || (isTrust && 'asks') || '';
  return (
    <div class={`card problem ${tone}`} role={isPast ? undefined : 'alert'}>
      <p class="card-title">
        <Icon name={isTrust ? 'shield' : 'error'} />
        <span>{message}</span>
      </p>
      {!isPast && <p class="muted">{hint}</p>}
      {!isPast && isTrust && (
        <ul class="trust-items">
          {remedy.items.map((item) => (
            <li key={item} class="code">
              <Literal text={item} />
            </li>
          ))}
        </ul>
      )}
      {!isPast && (remedy || children) && (
        <div class="actions">
          {remedy && <Button {...describeRemedy(remedy)} />}
          {children}
        </div>
      )}
    </div>
  );
}

function describeRemedy(remedy: PanelRemedy): { label: string; onPress: () => void } {
  switch (remedy.kind) {
    case 'set-key':
      return { label: 'Set API key', onPress: () => show('keys') };
    case 'pick-model':
      return { label: 'Pick a model', onPress: () => dispatch({ type: 'menu', menu: 'model' }) };
    case 'retry':
      return { label: 'Retry', onPress: resumeTurn };
    case 'open-folder':
      return { label: 'Open a folder', onPress: () => attempt({ type: 'open-folder' }) };
    case 'new-conversation':
      return { label: 'New conversation', onPress: () => attempt({ type: 'new-conversation' }) };
    case 'restart-server':
      return { label: 'Restart server', onPress: () => attempt({ type: 'restart-server' }) };
    case 'open-file': {
      const { path, line } = remedy;
      return { label: 'Open the file', onPress: () => attempt({ type: 'open-file', path, line }) };
    }
    case 'trust': {
      const { digest } = remedy;
      return { label: 'Trust these settings', onPress: () => attempt({ type: 'trust', digest }) };
    }
  }
}
