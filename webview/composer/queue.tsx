import type { VNode } from 'preact';
import { show } from '../actions.ts';
import { IconButton } from '../controls/icon.tsx';
import { compose, editQueued } from './actions.ts';
import type { QueuedView } from './messages.ts';

const LONGEST_SHOWN = 300;

function act(kind: 'send-queued' | 'remove-queued', id: string): void {
  void compose({ kind, id });
  show('chat');
}

export function Queue({
  queue,
  isRunning,
}: {
  queue: QueuedView[];
  isRunning: boolean;
}): VNode | null {
  if (queue.length === 0) return null;
  return (
    <section class="queue" aria-label="Queued messages">
      <p class="muted">{isRunning ? 'Queued for when this turn ends' : 'Queued, and on hold'}</p>
      <ol>
        {queue.map(({ id, text, labels }) => (
          <li key={id}>
            <span class="queued" dir="auto" title={text.slice(0, LONGEST_SHOWN)}>
              {text.slice(0, LONGEST_SHOWN)}
              {labels.length > 0 && <small class="muted">{labels.join(', ')}</small>}
            </span>
            <IconButton icon="edit" label="Edit" onClick={() => editQueued(id)} />
            <IconButton icon="arrow-up" label="Send now" onClick={() => act('send-queued', id)} />
            <IconButton icon="close" label="Remove" onClick={() => act('remove-queued', id)} />
          </li>
        ))}
      </ol>
    </section>
  );
}
