import type { VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import type { Preview } from '../../server/protocol/log.ts';
import type { MemoryCommand } from '../../server/protocol/memory.ts';
import { attempt } from '../actions.ts';
import { Button } from '../controls/button.tsx';
import { Icon } from '../controls/icon.tsx';
import { request } from '../extension-link.ts';
import { dispatch } from '../state/store.ts';
import { Literal } from '../text/literal.tsx';

type Standing = 'unknown' | 'waiting' | 'active' | 'forgotten' | 'gone';

const OUTCOMES: Partial<Record<Standing, string>> = {
  active: 'Accepted.',
  forgotten: 'Forgotten.',
  gone: 'Forgotten, or made a steering PR.',
};

/** The log holds only the proposal, and it can be decided elsewhere while the panel has no focus. */
function useStanding(id: string): [Standing, (standing: Standing) => void] {
  const [standing, setStanding] = useState<Standing>('unknown');
  useEffect(() => {
    const look = async (): Promise<void> => {
      const { problem, memoryStatus = 'gone' } = await request({ type: 'memory-status', id });
      // Pressing a button then shows what is wrong.
      setStanding(problem ? 'waiting' : memoryStatus);
    };
    void look();
    window.addEventListener('focus', look);
    return () => window.removeEventListener('focus', look);
  }, [id]);
  return [standing, setStanding];
}

/** A proposal of the agent's, in full, since this is where a person decides on it. */
export function MemoryCard({ memory }: { memory: Preview & { kind: 'memory' } }): VNode {
  const { id, text, skill } = memory;
  const [standing, setStanding] = useStanding(id);
  const outcome = OUTCOMES[standing];
  async function decide(name: MemoryCommand, argument: string, result: Standing): Promise<void> {
    const { problem } = await request({ type: 'setting-command', name, argument });
    dispatch({ type: 'problem', problem });
    if (problem) return;
    // A list of memories above the composer is now out of date.
    dispatch({ type: 'note', note: undefined });
    setStanding(result);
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
      {outcome && (
        <p class="outcome" role="status">
          {outcome}
        </p>
      )}
      {standing === 'waiting' && (
        <div class="actions">
          {skill ? (
            <Button
              label="Open Steering"
              onPress={() => attempt({ type: 'compose', action: { kind: 'open-steering' } })}
            />
          ) : (
            <Button label="Accept" onPress={() => decide('memories', `accept ${id}`, 'active')} />
          )}
          <Button label="Forget" secondary onPress={() => decide('forget', id, 'forgotten')} />
        </div>
      )}
    </section>
  );
}
