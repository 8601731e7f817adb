import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { ItemChoice, Resolution, Rival } from '../../../server/protocol/import.ts';
import { Disclosure } from '../../controls/disclosure.tsx';
import { Icon } from '../../controls/icon.tsx';
import { Literal } from '../../text/literal.tsx';
import { Segments } from '../../transcript/segments.tsx';
import { KindAndForce, Link, Select } from '../controls/fields.tsx';
import { counted } from '../words.ts';
import { type ChosenItem, loadsOf, reweighed } from './choices.ts';

const RESOLUTIONS: { value: Resolution; label: string }[] = [
  { value: 'keep', label: 'Keep that one' },
  { value: 'replace', label: 'Replace it with this' },
  { value: 'both', label: 'Keep both' },
];

interface ItemProps {
  item: ChosenItem;
  onChange: (change: ItemChoice) => void;
}

const rivalName = ({ source, isPublished }: Rival): string =>
  isPublished ? `the record ${source}` : source;

const focus = (field: HTMLElement | null): void => field?.focus();

function Conflict({ item, rival, onChange }: ItemProps & { rival: Rival }): VNode {
  return (
    <div class={`conflict stack ${item.selected && !item.resolution ? 'undecided' : ''}`}>
      <p class="card-title">
        <Icon name="warning" /> Conflicts with {rivalName(rival)}
      </p>
      <p class="statement">
        <Literal text={rival.text} />
      </p>
      {item.selected && (
        <Segments
          label={`Conflict on line ${item.line}`}
          choices={RESOLUTIONS}
          value={item.resolution}
          onChange={(resolution) => onChange({ resolution })}
        />
      )}
    </div>
  );
}

function RecordFields({ item, onChange }: ItemProps): VNode {
  const { kind, force, load } = item;
  const loads = loadsOf(item);
  return (
    <>
      {kind && force && (
        <KindAndForce
          kind={kind}
          force={force}
          onChange={(weight) => onChange(reweighed(item, weight))}
        />
      )}
      {load && (
        <Select label="Load" values={loads} value={load} onChange={(load) => onChange({ load })} />
      )}
    </>
  );
}

function Details({ item: { type, files = [], toolLimit, detail } }: { item: ChosenItem }): VNode {
  const tools = toolLimit ? `Tool limit: ${toolLimit.join(', ') || 'no tools'}` : 'No tool limit';
  const block = (line: string, text: string): VNode => (
    <Disclosure class="detail" line={<span>{line}</span>}>
      <pre class="source" tabIndex={0}>
        <Literal text={text} />
      </pre>
    </Disclosure>
  );
  return (
    <>
      {type === 'skill' && <p class="facts">{tools}</p>}
      {files.length > 0 && block(`${counted(files.length, 'file')} beside it`, files.join('\n'))}
      {detail && (type === 'policy' ? block('Cedar', detail) : <p class="facts">{detail}</p>)}
    </>
  );
}

export function ItemRow({ item, onChange }: ItemProps): VNode {
  const [isEditing, setEditing] = useState(false);
  const { type, label, text, line, endLine, reason, duplicateOf, conflictsWith, appliesTo } = item;
  const isProse = type !== 'policy' && type !== 'server';
  const saysItAll = type === 'policy' && label.includes(text);
  const lines = endLine > line ? `Lines ${line}–${endLine}` : `Line ${line}`;
  return (
    <li class="line item">
      <input
        type="checkbox"
        aria-label={`${label} (${lines})`}
        checked={item.selected}
        disabled={item.isLocked}
        onChange={({ currentTarget }) => onChange({ selected: currentTarget.checked })}
      />
      <div class="body stack">
        {type !== 'record' && type !== 'memory' && !saysItAll && <p class="name">{label}</p>}
        {isEditing ? (
          <textarea
            aria-label={`Text of ${lines}`}
            value={text}
            ref={focus}
            onInput={({ currentTarget }) => onChange({ text: currentTarget.value })}
          />
        ) : (
          <p class={isProse ? 'statement' : 'statement source'}>
            <Literal text={saysItAll ? label : text} />
          </p>
        )}
        <div class="actions fields">
          {type === 'record' && <RecordFields item={item} onChange={onChange} />}
          <span class="facts">{[lines, ...(appliesTo ?? [])].join(' · ')}</span>
          {isProse && !item.isLocked && (
            <Link
              label={isEditing ? 'Done' : 'Edit'}
              subject={label}
              onPress={() => setEditing(!isEditing)}
            />
          )}
        </div>
        <Details item={item} />
        {(reason || duplicateOf) && !conflictsWith && (
          <p class="remark">
            <Icon name="info" /> {reason ?? (duplicateOf && `Repeats ${rivalName(duplicateOf)}.`)}
          </p>
        )}
        {duplicateOf && duplicateOf.text !== text && (
          <p class="statement quoted">
            <Literal text={duplicateOf.text} />
          </p>
        )}
        {conflictsWith && <Conflict item={item} rival={conflictsWith} onChange={onChange} />}
      </div>
    </li>
  );
}
