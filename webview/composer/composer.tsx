import type { VNode } from 'preact';
import { editDraft, sendDraft, show, stopTurn } from '../actions.ts';
import { IconButton } from '../controls/icon.tsx';
import { isPlainEnter } from '../controls/keyboard.ts';
import { useRequestedFocus } from '../controls/use-requested-focus.ts';
import type { PanelState } from '../state/panel.ts';
import { ModelPicker, ModePicker } from './pickers.tsx';
import { pendingHint } from './slash-commands.ts';
import { useSlashMenu } from './slash-menu.tsx';

/** This many characters make the field as tall as it gets. */
const FILLS_THE_FIELD = 5000;

export function Composer({ state }: { state: PanelState }): VNode {
  const { draft, transcript, focusRequests } = state;
  const field = useRequestedFocus<HTMLTextAreaElement>(focusRequests);
  const isRunning = transcript?.turn !== undefined;
  const commands = state.status?.commands ?? [];
  const slashMenu = useSlashMenu(draft, commands);
  const hint = pendingHint(draft, commands);

  const onKeyDown = (event: KeyboardEvent): void => {
    if (slashMenu.takes(event) || !isPlainEnter(event)) return;
    event.preventDefault();
    void sendDraft();
  };
  const thenFocus = (action: () => unknown) => (): void => {
    action();
    show('chat');
  };

  return (
    <div class="composer">
      {!state.menu && slashMenu.view}
      {/* The style sheet grows the field by laying an unseen copy of the text behind it. */}
      <div class="growing" data-text={draft.slice(0, FILLS_THE_FIELD)}>
        {hint && (
          <p class="argument-hint" aria-hidden="true">
            <span>{draft}</span>
            {hint}
          </p>
        )}
        <textarea
          ref={field}
          rows={1}
          dir="auto"
          aria-label="Message"
          aria-autocomplete="list"
          aria-controls={slashMenu.activeId && 'choices'}
          aria-activedescendant={slashMenu.activeId}
          placeholder={isRunning ? 'Draft your next message' : 'Ask, or type / for commands'}
          value={draft}
          onInput={(event) => editDraft(event.currentTarget.value)}
          onKeyDown={onKeyDown}
        />
      </div>
      <div class="toolbar">
        <ModePicker state={state} />
        <ModelPicker state={state} />
        {isRunning ? (
          <IconButton icon="stop-circle" label="Stop (Esc)" onClick={thenFocus(stopTurn)} />
        ) : (
          <IconButton
            icon="send"
            label="Send (Enter)"
            disabled={!draft.trim() || state.isSending}
            onClick={thenFocus(sendDraft)}
          />
        )}
      </div>
    </div>
  );
}
