import type { VNode } from 'preact';
import { useId } from 'preact/hooks';

interface SegmentsProps<Value> {
  label: string;
  choices: readonly { value: Value; label: string }[];
  value: Value | undefined;
  onChange: (value: Value) => void;
}

/** One choice among a few, side by side. */
export function Segments<Value>({ label, choices, value, onChange }: SegmentsProps<Value>): VNode {
  const name = useId();
  return (
    <div class="segments" role="radiogroup" aria-label={label}>
      {choices.map((choice) => (
        <label key={choice.label}>
          <input
            type="radio"
            name={name}
            checked={choice.value === value}
            onChange={() => onChange(choice.value)}
          />
          {choice.label}
        </label>
      ))}
    </div>
  );
}
