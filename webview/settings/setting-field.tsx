import type { TargetedEvent, VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { Scope } from '../../server/protocol/configuration.ts';
import type { PageSetting, ValueInEffect } from '../../server/protocol/configuration-requests.ts';
import { attempt } from '../actions.ts';

interface FieldProps {
  setting: PageSetting;
  label: string;
  scope: Scope;
}

/** The field holds the chosen scope's own value. Below it stands the one that wins. */
export function SettingField({ setting, label, scope }: FieldProps): VNode {
  const { key, description, choices, shape, written, inEffect } = setting;
  const isList = shape === 'list';
  // What is being typed, or was refused, stays in the field.
  const [typed, setTyped] = useState<string>();

  const save = async (
    event: TargetedEvent<HTMLInputElement | HTMLSelectElement>,
  ): Promise<void> => {
    const text = event.currentTarget.value.trim() || undefined;
    if (isList && !text) return;
    if (await attempt({ type: 'set-setting', key, scope, text })) setTyped(undefined);
  };
  const field = {
    id: key,
    class: 'text-field',
    'aria-describedby': `${key}-description`,
    value: typed ?? (isList ? '' : (written[scope] ?? '')),
    onChange: save,
  };

  return (
    <div class="setting">
      <label for={key}>{label}</label>
      <p id={`${key}-description`} class="muted">
        {description}
      </p>
      {choices ? (
        <select {...field}>
          <option value="">Not set here</option>
          {choices.map((choice) => (
            <option key={choice}>{choice}</option>
          ))}
        </select>
      ) : (
        <input
          {...field}
          placeholder={isList ? 'Add a rule, such as Bash(git push *)' : 'Not set here'}
          onInput={(event) => setTyped(event.currentTarget.value)}
        />
      )}
      <ul aria-label={`${label}, in effect`}>
        {inEffect.map((value) => (
          <InEffect key={value.text} value={value} />
        ))}
      </ul>
    </div>
  );
}

function InEffect({ value }: { value: ValueInEffect }): VNode {
  const { text, scope, source, file, line } = value;
  return (
    <li>
      <code>{text}</code>
      {file ? (
        <button
          type="button"
          class="link"
          title={`Open ${source}:${line}`}
          onClick={() => attempt({ type: 'open-file', path: file, line })}
        >
          {scope}
        </button>
      ) : (
        <span class="muted">{source ?? scope}</span>
      )}
    </li>
  );
}
