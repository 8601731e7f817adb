import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { ApprovalAnswer } from '../../server/protocol/events.ts';
import {
  type Form,
  type FormField,
  type FormValue,
  faultOf,
  valueOfText,
} from '../../server/protocol/form.ts';
import { attempt, show } from '../actions.ts';
import { Button } from '../controls/button.tsx';
import { Icon } from '../controls/icon.tsx';
import { Literal } from '../text/literal.tsx';

type Values = Record<string, FormValue | undefined>;

/** A required checkbox that is left alone means no. */
const initialOf = ({ initial, kind, isRequired }: FormField): FormValue | undefined =>
  initial ?? (kind === 'boolean' && isRequired ? false : undefined);

/** An MCP server's questions. Like an approval, it takes no focus. */
export function FormCard({ callId, form }: { callId: string; form: Form }): VNode {
  const { server, message, fields, url } = form;
  const [values, setValues] = useState<Values>(() =>
    Object.fromEntries(fields.map((field) => [field.name, initialOf(field)])),
  );
  const [showsFaults, setShowsFaults] = useState(false);
  const [isAnswered, setAnswered] = useState(false);
  const faulty = fields.filter((field) => faultOf(field, values[field.name]));

  const answer = async (choice: ApprovalAnswer): Promise<void> => {
    setAnswered(true);
    show('chat');
    setAnswered(await attempt({ type: 'answer', callId, ...choice }));
  };
  const send = (): void => {
    setShowsFaults(true);
    if (faulty.length === 0) void answer({ allow: true, values });
  };
  return (
    <section class="card approval asks" aria-label="Form">
      <p class="card-title">
        <Icon name="plug" />
        <span>
          <Literal text={`The MCP server ${server} asks`} />
        </span>
      </p>
      <p>
        <Literal text={message} />
      </p>
      {url && (
        <p>
          Answer at <strong>{new URL(url).host}</strong>, and then press Done:{' '}
          <a href={url}>{url}</a>
        </p>
      )}
      {fields.map((field) => (
        <Field
          key={field.name}
          field={field}
          value={values[field.name]}
          fault={showsFaults ? faultOf(field, values[field.name]) : undefined}
          onChange={(value) => setValues((before) => ({ ...before, [field.name]: value }))}
        />
      ))}
      {showsFaults && faulty.length > 0 && (
        <p class="form-fault" role="alert">
          Check {faulty.map(({ label }) => label).join(', ')}.
        </p>
      )}
      <div class="actions">
        <Button label={url ? 'Done' : 'Send'} disabled={isAnswered} onPress={send} />
        <Button
          label="Decline"
          secondary
          disabled={isAnswered}
          onPress={() => answer({ allow: false })}
        />
      </div>
    </section>
  );
}

interface FieldProps {
  field: FormField;
  value?: FormValue;
  fault?: string;
  onChange(value: FormValue | undefined): void;
}

function Field(props: FieldProps): VNode {
  const { label, description, isRequired, kind } = props.field;
  const title = isRequired && kind !== 'boolean' ? `${label} (required)` : label;
  return (
    <fieldset class="form-field">
      <legend class={kind === 'boolean' ? 'screen-reader-only' : undefined}>{title}</legend>
      <Control {...props} />
      {description && <p class="muted">{description}</p>}
      {props.fault && <p class="form-fault">{props.fault}</p>}
    </fieldset>
  );
}

function Control({ field, value, fault, onChange }: FieldProps): VNode {
  const { kind, label, options = [], initial = '' } = field;
  if (kind === 'boolean') {
    return (
      <label>
        <input type="checkbox" checked={value === true} onChange={() => onChange(!value)} />
        {label}
      </label>
    );
  }
  if (kind === 'choice') {
    return (
      <select
        aria-label={label}
        value={String(value ?? '')}
        onChange={({ currentTarget }) => onChange(currentTarget.value || undefined)}
      >
        <option value="" />
        {options.map((option) => (
          <option key={option.value} value={option.value}>
            {option.label}
          </option>
        ))}
      </select>
    );
  }
  if (kind === 'choices') {
    const chosen = Array.isArray(value) ? value : [];
    const toggle = (item: string): void => {
      const next = chosen.includes(item)
        ? chosen.filter((each) => each !== item)
        : [...chosen, item];
      onChange(next.length > 0 ? next : undefined);
    };
    return (
      <>
        {options.map((option) => (
          <label key={option.value}>
            <input
              type="checkbox"
              checked={chosen.includes(option.value)}
              onChange={() => toggle(option.value)}
            />
            {option.label}
          </label>
        ))}
      </>
    );
  }
  return (
    <input
      type="text"
      aria-label={label}
      aria-invalid={fault !== undefined}
      defaultValue={String(initial)}
      onInput={({ currentTarget }) => onChange(valueOfText(field, currentTarget.value))}
    />
  );
}
