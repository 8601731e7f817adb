// What stays in sight above the composer while the transcript scrolls.
import type { VNode } from 'preact';
import { attempt } from '../actions.ts';
import { Disclosure } from '../controls/disclosure.tsx';
import { Icon, IconButton } from '../controls/icon.tsx';
import type { BackgroundCommand, Todo, Transcript } from '../state/transcript.ts';
import { Literal } from '../text/literal.tsx';
import { Output } from './output.tsx';
import { TodoList } from './todo-list.tsx';

export function Pinned({ transcript }: { transcript: Transcript }): VNode | null {
  const { todos, background } = transcript;
  const running = [...background].filter(([, command]) => command.isRunning);
  if (todos.length + running.length === 0) return null;
  return (
    <section class="pinned" aria-label="In progress">
      {todos.length > 0 && <PinnedTodos todos={todos} />}
      {running.map(([callId, command]) => (
        <PinnedCommand key={callId} callId={callId} {...command} />
      ))}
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

function PinnedCommand({ callId, command, tail }: BackgroundCommand & { callId: string }): VNode {
  const line = (
    <>
      <Icon name="terminal" />
      <span class="source" title={command}>
        <Literal text={command} />
      </span>
    </>
  );
  return (
    <div class="background-command">
      <Disclosure class="" line={line}>
        <div class="details">
          <Output text={tail || 'No output yet.'} isFromEnd />
        </div>
      </Disclosure>
      <IconButton
        icon="stop-circle"
        label="Stop this command"
        onClick={() => attempt({ type: 'stop-command', callId })}
      />
    </div>
  );
}
