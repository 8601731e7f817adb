import type { VNode } from 'preact';
import { Icon } from '../controls/icon.tsx';
import type { Todo } from '../state/transcript.ts';

const ICONS: Record<Todo['status'], string> = {
  pending: 'circle-large',
  doing: 'arrow-circle-right',
  done: 'pass-filled',
};

export function TodoList({ todos }: { todos: Todo[] }): VNode {
  return (
    <ol class="todos" aria-label="Todo list" tabIndex={0}>
      {todos.map(({ text, status }) => (
        <li key={text} class={`todo ${status}`}>
          <Icon name={ICONS[status]} />
          <span dir="auto">{text}</span>
          <span class="screen-reader-only">{status}</span>
        </li>
      ))}
    </ol>
  );
}
