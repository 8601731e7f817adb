import type { VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { show } from '../actions.ts';
import { IconButton } from '../controls/icon.tsx';
import { useRequestedFocus } from '../controls/use-requested-focus.ts';
import { request } from '../extension-link.ts';
import type { PanelState } from '../state/panel.ts';
import { dispatch } from '../state/store.ts';
import { HistoryItem } from './history-item.tsx';
import type { ListedConversation } from './messages.ts';

/** A search reads every conversation, so it waits for a pause in the typing. */
const TYPING_PAUSE_MS = 120;
const PAGE_ITEMS = 100;

export function HistoryScreen({ state }: { state: PanelState }): VNode {
  const { turns, conversationId, folders, focusRequests } = state;
  const field = useRequestedFocus<HTMLInputElement>(focusRequests);
  const [query, setQuery] = useState('');
  const [changes, setChanges] = useState(0);
  const [shown, setShown] = useState(PAGE_ITEMS);
  const [listed, setListed] = useState<ListedConversation[]>();

  useEffect(() => {
    let isWanted = true;
    const load = async (): Promise<void> => {
      const { conversations, problem } = await request({ type: 'list-conversations', query });
      if (isWanted) setListed(conversations);
      if (isWanted && problem) dispatch({ type: 'problem', problem });
    };
    const timer = setTimeout(load, query ? TYPING_PAUSE_MS : 0);
    return () => {
      isWanted = false;
      clearTimeout(timer);
    };
  }, [query, changes, turns]);

  const onChange = (): void => {
    setChanges((count) => count + 1);
    field.current?.focus();
  };
  const leaveOnEscape = (event: KeyboardEvent): void => {
    if (event.key !== 'Escape' || event.defaultPrevented || event.isComposing) return;
    event.preventDefault();
    show('chat');
  };
  const urgency = ({ id }: ListedConversation): number => Number(turns[id] === 'needs-you');
  const sorted = listed?.toSorted((a, b) => urgency(b) - urgency(a)) ?? [];

  return (
    <section class="history" aria-label="History" onKeyDown={leaveOnEscape}>
      <search class="find-bar">
        <IconButton icon="arrow-left" label="Back (Esc)" onClick={() => show('chat')} />
        <input
          ref={field}
          class="text-field"
          aria-label="Search conversations"
          placeholder="Search titles and messages"
          value={query}
          onInput={(event) => setQuery(event.currentTarget.value)}
        />
      </search>
      <div class="history-list">
        <ul>
          {sorted.slice(0, shown).map((conversation) => (
            <HistoryItem
              key={conversation.id}
              conversation={conversation}
              turn={turns[conversation.id]}
              isOpen={conversation.id === conversationId}
              namesFolder={folders.length > 1}
              onChange={onChange}
            />
          ))}
        </ul>
        {sorted.length > shown && (
          <button type="button" class="link earlier" onClick={() => setShown(shown + PAGE_ITEMS)}>
            Show older conversations
          </button>
        )}
        <p class="muted nothing" role="status">
          {listed?.length === 0 && (query ? 'Nothing matches.' : 'No conversations here yet.')}
        </p>
      </div>
    </section>
  );
}
