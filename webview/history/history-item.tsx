import type { VNode } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { LONGEST_TITLE } from '../../server/protocol/conversation-requests.ts';
import { attempt } from '../actions.ts';
import { Button } from '../controls/button.tsx';
import { IconButton } from '../controls/icon.tsx';
import { isPlainEnter } from '../controls/keyboard.ts';
import type { ListedConversation, TurnState } from './messages.ts';
import { TurnMark } from './turn-marks.tsx';

const DATES = new Intl.DateTimeFormat(undefined, { dateStyle: 'medium', timeStyle: 'short' });

interface HistoryItemProps {
  conversation: ListedConversation;
  turn?: TurnState;
  isOpen: boolean;
  namesFolder: boolean;
  onChange: () => void;
}

export function HistoryItem(props: HistoryItemProps): VNode {
  const { conversation, turn, isOpen, namesFolder, onChange } = props;
  const { id, title, time, excerpt, folder } = conversation;
  const stored = { conversationId: id, folder: folder.path };
  const [step, setStep] = useState<'rename' | 'delete'>();
  const finish = (): void => {
    setStep(undefined);
    onChange();
  };
  const rename = async (typed: string): Promise<void> => {
    if (await attempt({ type: 'rename-conversation', ...stored, title: typed })) finish();
  };
  const remove = async (): Promise<void> => {
    if (await attempt({ type: 'delete-conversation', ...stored })) finish();
  };

  if (step === 'rename') {
    return (
      <li class="history-item">
        <TitleField title={title} onSave={rename} onCancel={finish} />
      </li>
    );
  }
  return (
    <li class="history-item">
      <button
        type="button"
        class="flat history-open"
        aria-current={isOpen}
        onClick={() => attempt({ type: 'open-conversation', ...stored })}
      >
        <span class="title" dir="auto" title={title}>
          {title}
        </span>
        {excerpt && <span class="excerpt">{excerpt}</span>}
        <span class="facts">
          {turn ? <TurnMark turn={turn} /> : DATES.format(time)}
          {namesFolder && ` · ${folder.name}`}
        </span>
      </button>
      <div class="history-actions">
        <IconButton icon="edit" label="Rename" onClick={() => setStep('rename')} />
        <IconButton
          icon="markdown"
          label="Export as Markdown"
          onClick={() => attempt({ type: 'export-conversation', ...stored })}
        />
        <IconButton icon="trash" label="Delete" onClick={() => setStep('delete')} />
      </div>
      {step === 'delete' && (
        <div class="card asks" role="alert">
          <p>
            {turn && turn !== 'done' ? 'Stop it and delete it' : 'Delete it'} for good? Its changes
            stay in your files, and can no longer be rewound.
          </p>
          <div class="actions">
            <Button label="Delete for good" onPress={remove} />
            <Button label="Cancel" secondary onPress={finish} />
          </div>
        </div>
      )}
    </li>
  );
}

interface TitleFieldProps {
  title: string;
  onSave: (title: string) => void;
  onCancel: () => void;
}

function TitleField({ title, onSave, onCancel }: TitleFieldProps): VNode {
  const field = useRef<HTMLInputElement>(null);
  const [typed, setTyped] = useState(title);
  useLayoutEffect(() => {
    field.current?.focus();
    field.current?.select();
  }, []);
  const onKeyDown = (event: KeyboardEvent): void => {
    if (isPlainEnter(event)) onSave(typed);
    if (event.key !== 'Escape' || event.isComposing) return;
    event.preventDefault();
    onCancel();
  };
  return (
    <div class="find-bar">
      <input
        ref={field}
        class="text-field"
        aria-label="Title"
        maxLength={LONGEST_TITLE}
        value={typed}
        onInput={(event) => setTyped(event.currentTarget.value)}
        onKeyDown={onKeyDown}
      />
      <IconButton icon="check" label="Save (Enter)" onClick={() => onSave(typed)} />
      <IconButton icon="close" label="Cancel (Esc)" onClick={onCancel} />
    </div>
  );
}
