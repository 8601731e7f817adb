import type { VNode } from 'preact';
import { show } from '../actions.ts';
import { IconButton } from '../controls/icon.tsx';
import { dispatch } from '../state/store.ts';

function close(): void {
  dispatch({ type: 'help', showsHelp: false });
  show('chat');
}

export function Help({ sendKey, lineKey }: { sendKey: string; lineKey: string }): VNode {
  const keys = [
    [sendKey, 'Send, or queue while a turn runs'],
    [lineKey, 'New line'],
    ['Esc', 'Stop'],
    ['Up', 'Earlier prompts'],
    ['PageUp', 'Scroll the conversation'],
    ['/', 'Commands and skills'],
    ['@', 'Files, folders, problems, the git diff, terminal output'],
    ['@a.ts:10-20', 'Those lines'],
    ['@#name', 'A symbol'],
  ];
  return (
    <section class="composer-help" aria-label="Help">
      <dl>
        {keys.map(([key, effect]) => (
          <div key={key}>
            <dt>{key}</dt>
            <dd>{effect}</dd>
          </div>
        ))}
      </dl>
      <IconButton icon="close" label="Close help" onClick={close} />
    </section>
  );
}
