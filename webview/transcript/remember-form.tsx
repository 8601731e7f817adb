import type { VNode } from 'preact';
import type { ApprovalAnswer } from '../../server/protocol/events.ts';
import { Segments } from './segments.tsx';

export interface Remembering {
  span: ApprovalAnswer['remember'];
  /** One rule a line. */
  text: string;
}

const SPANS: { value: Remembering['span']; label: string; caption?: string }[] = [
  { value: undefined, label: 'Once' },
  { value: 'conversation', label: 'This conversation', caption: 'Rules to allow until it ends' },
  { value: 'always', label: 'Always', caption: 'Rules to save in your local settings' },
];

/** Undefined when rules are to be kept, but none is written. */
export function approvalOf({ span, text }: Remembering): ApprovalAnswer | undefined {
  if (!span) return { allow: true };
  const rules = text.split('\n').filter((line) => line.trim());
  return rules.length > 0 ? { allow: true, remember: span, rules } : undefined;
}

interface RememberFormProps {
  value: Remembering;
  onChange: (value: Remembering) => void;
}

/** For how long an approval holds, and exactly what it then covers. */
export function RememberForm({ value, onChange }: RememberFormProps): VNode {
  const caption = SPANS.find((span) => span.value === value.span)?.caption;
  return (
    <>
      <Segments
        label="Allow for how long"
        choices={SPANS}
        value={value.span}
        onChange={(span) => onChange({ ...value, span })}
      />
      {caption && (
        <label class="rules">
          <span class="muted">{caption}</span>
          <span class="growing" data-text={value.text}>
            <textarea
              rows={1}
              spellcheck={false}
              value={value.text}
              onInput={(event) => onChange({ ...value, text: event.currentTarget.value })}
              // Elsewhere this key stops the turn.
              onKeyDown={(event) => event.key === 'Escape' && event.preventDefault()}
            />
          </span>
        </label>
      )}
    </>
  );
}
