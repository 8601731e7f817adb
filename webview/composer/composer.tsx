import type { VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { editDraft, show, stopTurn } from '../actions.ts';
import { IconButton } from '../controls/icon.tsx';
import { isEnter } from '../controls/keyboard.ts';
import { useRequestedFocus } from '../controls/use-requested-focus.ts';
import type { PanelState } from '../state/panel.ts';
import { canSend, prepareMentions, sendDraft } from './actions.ts';
import { Chips } from './chips.tsx';
import { Help } from './help.tsx';
import { ImageWarning } from './images.tsx';
import { useMentionMenu } from './mention-menu.tsx';
import { Note } from './note.tsx';
import { withPanelCommands } from './panel-commands.ts';
import { onPaste } from './paste.ts';
import { ModelPicker, ModePicker } from './pickers.tsx';
import { Queue } from './queue.tsx';
import { scrollsConversation } from './scroll-keys.ts';
import { pendingHint } from './slash-commands.ts';
import { useSlashMenu } from './slash-menu.tsx';
import { useRecall } from './use-recall.ts';

/** This many characters make the field as tall as it gets. */
const FILLS_THE_FIELD = 5000;

export function Composer({ state }: { state: PanelState }): VNode {
  const { draft, tray, transcript, focusRequests } = state;
  const field = useRequestedFocus<HTMLTextAreaElement>(focusRequests);
  const isRunning = transcript?.turn !== undefined;
  const commands = withPanelCommands(state.status?.commands);
  const slashMenu = useSlashMenu(draft, commands);
  const [caret, setCaret] = useState(0);
  const mentionMenu = useMentionMenu(draft, Math.min(caret, draft.length), field);
  const menu = slashMenu.view ? slashMenu : mentionMenu;
  const recalls = useRecall();
  const [sendKey, lineKey] = tray.sendsOnShiftEnter
    ? ['Shift+Enter', 'Enter']
    : ['Enter', 'Shift+Enter'];
  const hint = pendingHint(draft, commands);

  // A turn may have made files while the field kept the focus.
  useEffect(() => {
    if (!isRunning && field.current?.matches(':focus')) prepareMentions();
  }, [isRunning]);

  const onKeyDown = (event: KeyboardEvent): void => {
    if ((field.current && recalls(event, field.current)) || menu.takes(event)) return;
    if (field.current && scrollsConversation(event, field.current)) return;
    if (!isEnter(event) || event.shiftKey !== tray.sendsOnShiftEnter) return;
    event.preventDefault();
    if (!menu.view) void sendDraft();
  };
  const followCaret = (): void => setCaret(field.current?.selectionEnd ?? 0);
  const thenFocus = (action: () => unknown) => (): void => {
    action();
    show('chat');
  };

  return (
    <>
      {state.showsHelp && <Help sendKey={sendKey} lineKey={lineKey} />}
      {state.note && <Note text={state.note} />}
      <Queue queue={tray.queue} />
      <div class="composer">
        {!state.menu && menu.view}
        <Chips chips={tray.chips} />
        {tray.chips.some(({ isImage }) => isImage) && <ImageWarning state={state} />}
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
            aria-controls={menu.activeId && 'choices'}
            aria-activedescendant={menu.activeId}
            placeholder={isRunning ? 'Queue your next message' : 'Ask, @ to attach, / for commands'}
            value={draft}
            onInput={(event) => {
              followCaret();
              editDraft(event.currentTarget.value);
            }}
            onKeyUp={followCaret}
            onClick={followCaret}
            onFocus={prepareMentions}
            onPaste={onPaste}
            onKeyDown={onKeyDown}
          />
        </div>
        <div class="toolbar">
          <ModePicker state={state} />
          <ModelPicker state={state} />
          {isRunning && canSend(state) && (
            <IconButton
              icon="list-ordered"
              label={`Queue (${sendKey})`}
              onClick={thenFocus(sendDraft)}
            />
          )}
          {isRunning ? (
            <IconButton icon="stop-circle" label="Stop (Esc)" onClick={thenFocus(stopTurn)} />
          ) : (
            <IconButton
              icon="send"
              label={`Send (${sendKey})`}
              disabled={!canSend(state)}
              onClick={thenFocus(sendDraft)}
            />
          )}
        </div>
      </div>
    </>
  );
}
