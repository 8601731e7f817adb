import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { ListedMemory, MemoryPlace } from '../../../server/protocol/steering-requests.ts';
import { Button } from '../../controls/button.tsx';
import { Literal } from '../../text/literal.tsx';
import { conclude, perform, propose } from '../actions.ts';
import { ConfirmedLink, Empty, KindAndForce, Link, type Weight } from '../controls/fields.tsx';
import { Filtered } from '../controls/paged.tsx';

export async function forget(memory: MemoryPlace): Promise<void> {
  if (await perform('Forgetting', 'oxagen/steering/forgetMemory', { memory }))
    await conclude({ lines: ['Forgot it.'] });
}

async function accept(memory: MemoryPlace): Promise<void> {
  if (await perform('Accepting', 'oxagen/steering/acceptMemory', { memory }))
    await conclude({ lines: ['Accepted the memory. It stays on this machine.'] });
}

async function makeRule(memory: MemoryPlace): Promise<void> {
  const made = await perform('Writing the rule', 'oxagen/steering/makeRule', { memory });
  if (made) await conclude({ lines: [`Wrote ${made.file}, in the memory’s place.`] });
}

function factsOf({ source, project, kind }: ListedMemory): string[] {
  const place = project?.split(/[\\/]/).at(-1) ?? 'Every project';
  return [...(kind ? [kind] : []), place, `from ${source}`];
}

const textsOf = (memory: ListedMemory): string[] => [
  memory.text,
  memory.status,
  ...factsOf(memory),
];

function Promotion({ memory, onEnd }: { memory: MemoryPlace; onEnd: () => void }): VNode {
  const [weight, setWeight] = useState<Weight>({ kind: 'code-rule', force: 'should' });
  async function promote(): Promise<void> {
    if (await propose('oxagen/steering/promote', { memory, ...weight })) onEnd();
  }
  return (
    <div class="actions fields">
      <KindAndForce {...weight} onChange={setWeight} />
      <Button label="Open steering PR" onPress={promote} />
      <span class="muted">Everyone who shares the steering repository will see it.</span>
    </div>
  );
}

function MemoryRow({ listed }: { listed: ListedMemory }): VNode {
  const [isPromoting, setPromoting] = useState(false);
  const { id, project, text, status } = listed;
  const memory = { id, project };
  const subject = text.slice(0, 60);
  return (
    <li>
      <div class="line">
        <span class={`tag status ${status}`}>{status}</span>
        <div class="body">
          <p class="statement">
            <Literal text={text} />
          </p>
          <p class="facts">{factsOf(listed).join(' · ')}</p>
        </div>
        <div class="actions">
          {status === 'waiting' && (
            <Link label="Accept" subject={subject} onPress={() => accept(memory)} />
          )}
          <Link
            label={isPromoting ? 'Cancel' : 'Promote'}
            subject={subject}
            onPress={() => setPromoting(!isPromoting)}
          />
          <ConfirmedLink label="Make a rule" subject={subject} onPress={() => makeRule(memory)} />
          <ConfirmedLink label="Forget" subject={subject} onPress={() => forget(memory)} />
        </div>
      </div>
      {isPromoting && <Promotion memory={memory} onEnd={() => setPromoting(false)} />}
    </li>
  );
}

export function MemoriesTab({ memories }: { memories: ListedMemory[] }): VNode {
  if (memories.length === 0) {
    return (
      <Empty
        title="No memories"
        text="Type /remember in the chat to add one. What the agent proposes, and statements from personal files such as CLAUDE.local.md, wait here until you accept or promote them."
      />
    );
  }
  return (
    <Filtered noun="memories" rows={memories} textsOf={textsOf}>
      {(memory) => <MemoryRow key={memory.id} listed={memory} />}
    </Filtered>
  );
}
