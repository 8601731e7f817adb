import type { ComponentChildren, VNode } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import type { RewindScope } from '../../server/protocol/rewind.ts';
import { editDraft, show } from '../actions.ts';
import { Button } from '../controls/button.tsx';
import { isPlainEnter } from '../controls/keyboard.ts';
import { getState } from '../state/store.ts';
import type { UserRow } from '../state/transcript.ts';
import { Segments } from './segments.tsx';
import { useRewind } from './use-rewind.tsx';

const SCOPES: { value: RewindScope; label: string }[] = [
  { value: 'both', label: 'Both' },
  { value: 'code', label: 'Code' },
  { value: 'conversation', label: 'Conversation' },
];

const RESEND_SCOPES: typeof SCOPES = [
  { value: 'both', label: 'Rewind code' },
  { value: 'conversation', label: 'Keep code' },
];

interface CardProps {
  title: string;
  action: string;
  isReady: boolean;
  onConfirm: () => void;
  onClose: () => void;
  children: ComponentChildren;
}

function Card({ title, action, isReady, onConfirm, onClose, children }: CardProps): VNode {
  const card = useRef<HTMLElement>(null);
  useLayoutEffect(() => {
    (card.current?.querySelector('textarea') ?? card.current)?.focus();
  }, []);
  // It grows when its list arrives.
  useLayoutEffect(() => void card.current?.scrollIntoView({ block: 'nearest' }), [isReady]);
  const closeOnEscape = (event: KeyboardEvent): void => {
    if (event.key !== 'Escape' || event.isComposing) return;
    event.preventDefault();
    onClose();
  };
  return (
    <section
      ref={card}
      class="card rewind asks"
      aria-label={title}
      tabIndex={-1}
      onKeyDown={closeOnEscape}
    >
      <p class="card-title">{title}</p>
      {children}
      <div class="actions">
        <Button label={action} disabled={!isReady} onPress={onConfirm} />
        <Button label="Cancel" secondary onPress={onClose} />
      </div>
    </section>
  );
}

/** A message that left the conversation goes back to the composer, ahead of what is there. */
function giveBack(text: string, conversationId: string): void {
  const { draft, conversationId: open } = getState();
  if (open !== conversationId) return;
  if (!draft.includes(text)) editDraft([text, draft].filter(Boolean).join('\n\n'));
}

interface MessageCardProps {
  message: UserRow;
  onClose: () => void;
}

export function RewindCard({ message, onClose }: MessageCardProps): VNode {
  const [scope, setScope] = useState<RewindScope>('both');
  const { view, isReady, run } = useRewind({ messageId: message.id, scope });
  const confirm = async (): Promise<void> => {
    const { conversationId } = getState();
    if (!(await run()).isDone) return;
    if (scope !== 'code') giveBack(message.text, conversationId);
    onClose();
    show('chat');
  };
  return (
    <Card
      title="Rewind to before this message"
      action="Rewind"
      isReady={isReady}
      onConfirm={confirm}
      onClose={onClose}
    >
      <Segments label="What to rewind" choices={SCOPES} value={scope} onChange={setScope} />
      {view}
    </Card>
  );
}

export function ResendCard({ message, onClose }: MessageCardProps): VNode {
  const [text, setText] = useState(message.text);
  const [scope, setScope] = useState<RewindScope>('both');
  const { view, isReady, run } = useRewind({ messageId: message.id, scope });
  const canSend = isReady && text.trim() !== '';
  const confirm = async (): Promise<void> => {
    const { conversationId } = getState();
    const { isDone, isSent } = await run(text);
    if (isDone && !isSent) giveBack(text, conversationId);
    if (isDone) show('chat');
  };
  const onKeyDown = (event: KeyboardEvent): void => {
    // A plain Enter adds a line here, because sending also changes files.
    if (!isPlainEnter(event) || !(event.ctrlKey || event.metaKey)) return;
    event.preventDefault();
    if (canSend) void confirm();
  };
  return (
    <Card
      title="Edit and resend"
      action="Resend"
      isReady={canSend}
      onConfirm={confirm}
      onClose={onClose}
    >
      <textarea
        class="text-field"
        rows={Math.min(text.split('\n').length + 2, 12)}
        dir="auto"
        aria-label="Edited text"
        value={text}
        onInput={(event) => setText(event.currentTarget.value)}
        onKeyDown={onKeyDown}
      />
      <Segments label="What to rewind" choices={RESEND_SCOPES} value={scope} onChange={setScope} />
      {view}
    </Card>
  );
}

export function UndoRewindCard({ action, onClose }: Pick<CardProps, 'action' | 'onClose'>): VNode {
  const { view, isReady, run } = useRewind('undo');
  const confirm = async (): Promise<void> => {
    if ((await run()).isDone) show('chat');
  };
  return (
    <Card title={action} action="Confirm" isReady={isReady} onConfirm={confirm} onClose={onClose}>
      {view}
    </Card>
  );
}
