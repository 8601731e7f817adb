// What stays in sight above the composer while the transcript scrolls.
import type { VNode } from 'preact';
import { Disclosure } from '../controls/disclosure.tsx';
import { Icon } from '../controls/icon.tsx';
import type { Todo, Transcript } from '../state/transcript.ts';
import { TodoList } from './todo-list.tsx';

export function Pinned({ transcript }: { transcript: Transcript }): VNode | null {
  const { todos } = transcript;
  if (todos.length === 0) return null;
  return (
    <section class="pinned" aria-label="In progress">
      {todos.length > 0 && <PinnedTodos todos={todos} />}
    </section>
  );
}

function PinnedTodos({ todos }: { todos: Todo[] }): VNode {
  const done = todos.filter(({ status }) => status === 'done').length;
  const line = (
    <>
      <Icon name="checklist" />
      <span class="count">
        {done} of {todos.length} done
      </span>
      <span class="source">{todos.find(({ status }) => status === 'doing')?.text}</span>
    </>
  );
  return (
    <Disclosure class="todo-line" line={line} isOpenByDefault={done < todos.length}>
      <TodoList todos={todos} />
    </Disclosure>
  );
}
