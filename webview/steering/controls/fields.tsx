import type { ComponentChildren, VNode } from 'preact';
import { useState } from 'preact/hooks';
import {
  type Force,
  forcesOf,
  RECORD_KINDS,
  type RecordKind,
} from '../../../server/protocol/steering.ts';

interface SelectProps<Value> {
  label: string;
  values: readonly Value[];
  value: Value;
  onChange: (value: Value) => void;
}

export function Select<Value extends string>(props: SelectProps<Value>): VNode {
  const { label, values, value, onChange } = props;
  return (
    <label class="inline-field">
      <span class="muted">{label}</span>
      <select
        aria-label={label}
        value={value}
        onChange={({ currentTarget }) => onChange(currentTarget.value as Value)}
      >
        {[...new Set([...values, value])].map((each) => (
          <option key={each}>{each}</option>
        ))}
      </select>
    </label>
  );
}

export interface Weight {
  kind: RecordKind;
  force: Force;
}

const STATEMENT_KINDS = RECORD_KINDS.filter((kind) => kind !== 'skill' && kind !== 'memory');

/** Not every kind takes every force, so the two change together. */
export function KindAndForce(props: Weight & { onChange: (weight: Weight) => void }): VNode {
  const { kind, force, onChange } = props;
  const changeKind = (next: RecordKind): void => {
    const allowed = forcesOf(next);
    onChange({ kind: next, force: allowed.includes(force) ? force : (allowed[0] ?? 'info') });
  };
  return (
    <>
      <Select<RecordKind>
        label="Kind"
        values={STATEMENT_KINDS}
        value={kind}
        onChange={changeKind}
      />
      <Select
        label="Force"
        values={forcesOf(kind)}
        value={force}
        onChange={(next) => onChange({ kind, force: next })}
      />
    </>
  );
}

interface LinkProps {
  label: string;
  /** Tells it from the same link in other rows. */
  subject?: string;
  onPress: () => void;
}

export function Link({ label, subject, onPress }: LinkProps): VNode {
  return (
    <button
      type="button"
      class="link"
      aria-label={subject && `${label}: ${subject}`}
      onClick={onPress}
    >
      {label}
    </button>
  );
}

/** For what can't be undone: the first press only asks, and leaving the link takes that back. */
export function ConfirmedLink({ label, subject, onPress }: LinkProps): VNode {
  const [isAsking, setAsking] = useState(false);
  const shown = isAsking ? `${label} for good?` : label;
  return (
    <button
      type="button"
      class={isAsking ? 'link danger' : 'link'}
      aria-label={subject && `${shown}: ${subject}`}
      onClick={({ detail }) => (isAsking && detail <= 1 ? onPress() : setAsking(true))}
      onBlur={() => setAsking(false)}
    >
      {shown}
    </button>
  );
}

export function Empty(props: { title: string; text: string; children?: ComponentChildren }): VNode {
  return (
    <div class="empty">
      <h2>{props.title}</h2>
      <p class="muted">{props.text}</p>
      <div class="actions">{props.children}</div>
    </div>
  );
}
