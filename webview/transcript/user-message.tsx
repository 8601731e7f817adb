import type { VNode } from 'preact';
import { useRef, useState } from 'preact/hooks';
import { attempt } from '../actions.ts';
import { IconButton } from '../controls/icon.tsx';
import type { UserRow } from '../state/transcript.ts';
import { ResendCard, RewindCard } from './rewind-card.tsx';

const canScroll = (text: string): boolean => text.length > 200 || text.split('\n').length > 5;

/** `isBusy`: a turn is running, so nothing can be rewound. */
export function UserMessage({ row, isBusy }: { row: UserRow; isBusy: boolean }): VNode {
  const [card, setCard] = useState<'rewind' | 'resend'>();
  const actions = useRef<HTMLDivElement>(null);
  const close = (): void => {
    setCard(undefined);
    actions.current?.querySelector('button')?.focus();
  };
  return (
    <>
      <div class="user-turn">
        <div class="user-message" dir="auto" tabIndex={canScroll(row.text) ? 0 : undefined}>
          {row.text}
        </div>
        <div class="message-actions" ref={actions}>
          <IconButton
            icon="edit"
            label="Edit and resend"
            disabled={isBusy}
            isExpanded={card === 'resend'}
            onClick={() => setCard('resend')}
          />
          <IconButton
            icon="discard"
            label="Rewind to before this message"
            disabled={isBusy}
            isExpanded={card === 'rewind'}
            onClick={() => setCard('rewind')}
          />
          <IconButton
            icon="repo-forked"
            label="Fork from here"
            onClick={() => attempt({ type: 'fork', messageId: row.id, text: row.text })}
          />
        </div>
      </div>
      {card === 'rewind' && <RewindCard message={row} onClose={close} />}
      {card === 'resend' && <ResendCard message={row} onClose={close} />}
    </>
  );
}
