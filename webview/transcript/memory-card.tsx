import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { Preview } from '../../server/protocol/log.ts';
import type { MemoryCommand } from '../../server/protocol/memory.ts';
import { attempt } from '../actions.ts';
import { Button } from '../controls/button.tsx';
import { Icon } from '../controls/icon.tsx';
import { request } from '../extension-link.ts';
import { dispatch } from '../state/store.ts';
import { Literal } from '../text/literal.tsx';

/** A proposal of the agent's, in full, since this is where a person decides on it. */
export function MemoryCard({ memory }: { memory: Preview & { kind: 'memory' } }): VNode {
  const { id, text, skill } = memory;
  const [outcome, setOutcome] = useState<string>();
  async function decide(name: MemoryCommand, argument: string, said: string): Promise<void> {
    const { problem } = await request({ type: 'setting-command', name, argument });
    dispatch({ type: 'problem', problem });
    if (problem) return;
    // A list of memories above the composer is now out of date.
    dispatch({ type: 'note', note: undefined });
    setOutcome(said);
  }
  const title = skill ? `Proposed skill: ${skill}` : 'Proposed memory';
  return (
    <section class="memory-card" aria-label={title}>
      <p class="title">
        <Icon name="lightbulb" /> {title}
      </p>
      <p class="text">
        <Literal text={text} />
      </p>
      {outcome ? (
        <p class="outcome" role="status">
          {outcome}
        </p>
      ) : (
        <div class="actions">
          {skill ? (
            <Button
              label="Open Steering"
              onPress={() => attempt({ type: 'compose', action: { kind: 'open-steering' } })}
            />
          ) : (
            <Button
              label="Accept"
              onPress={() => decide('memories', `accept ${id}`, 'Accepted.')}
            />
          )}
          <Button label="Forget" secondary onPress={() => decide('forget', id, 'Forgotten.')} />
        </div>
      )}
    </section>
  );
}
