import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { attempt } from '../actions.ts';
import { Button } from '../controls/button.tsx';
import { Icon } from '../controls/icon.tsx';
import type { Rewound, Transcript } from '../state/transcript.ts';
import { UndoRewindCard } from './rewind-card.tsx';

/** What a conversation at rest offers after its last row. */
export function NextSteps({ transcript }: { transcript: Transcript }): VNode {
  const { rewound, hasPlan } = transcript;
  return (
    <>
      {rewound && <RewindMark key={rewound.id} rewound={rewound} />}
      {hasPlan && <PlanHandover />}
    </>
  );
}

function PlanHandover(): VNode {
  const [isPressed, setPressed] = useState(false);
  const build = async (): Promise<void> => {
    setPressed(true);
    const isPicked = await attempt({ type: 'pick-agent', agent: 'build' });
    setPressed(isPicked && (await attempt({ type: 'send', text: 'Carry out the plan.' })));
  };
  return (
    <div class="actions">
      <Button label="Build this plan" disabled={isPressed} onPress={build} />
    </div>
  );
}

function RewindMark({ rewound: { isUndo } }: { rewound: Rewound }): VNode {
  const [isAsking, setAsking] = useState(false);
  const action = isUndo ? 'Rewind again' : 'Undo the rewind';
  if (isAsking) return <UndoRewindCard action={action} onClose={() => setAsking(false)} />;
  return (
    <p class="remark">
      <Icon name="discard" />
      <span>{isUndo ? 'Rewind undone' : 'Rewound'}</span>
      <button type="button" class="link" onClick={() => setAsking(true)}>
        {action}
      </button>
    </p>
  );
}
