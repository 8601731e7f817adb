import type { VNode } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { show } from '../actions.ts';
import { Icon } from '../controls/icon.tsx';
import { isPlainEnter } from '../controls/keyboard.ts';
import type { Menu } from '../state/panel.ts';
import { dispatch } from '../state/store.ts';

export interface Choice {
  value: string;
  label: string;
  description?: string;
}

interface PickerProps {
  menu: Menu;
  name: string;
  isOpen: boolean;
  label: string;
  value?: string;
  /** With a hint, the menu has a field to type in. */
  searchHint?: string;
  choices: (typed: string) => Choice[];
  onPick: (value: string) => void;
}

const closeMenu = (): void => dispatch({ type: 'menu', menu: undefined });

export function Picker(props: PickerProps): VNode {
  const { menu, name, isOpen, label, value } = props;
  return (
    <>
      <button
        type="button"
        class={`flat picker ${menu}`}
        data-value={value}
        title={`${name}: ${label}`}
        aria-label={`${name}: ${label}`}
        aria-haspopup="listbox"
        aria-expanded={isOpen}
        // Taking the focus would close the open menu, and the click would then reopen it.
        onMouseDown={(event) => isOpen && event.preventDefault()}
        onClick={() => (isOpen ? leaveMenu() : dispatch({ type: 'menu', menu }))}
      >
        <span>{label}</span>
        <Icon name="chevron-down" />
      </button>
      {isOpen && <PickerMenu {...props} />}
    </>
  );
}

function leaveMenu(): void {
  closeMenu();
  show('chat');
}

function PickerMenu({ name, value, searchHint, choices, onPick }: PickerProps): VNode {
  const [typed, setTyped] = useState('');
  const shown = choices(typed.trim());
  const currentIndex = shown.findIndex((choice) => choice.value === value);
  const [active, setActive] = useState(Math.max(currentIndex, 0));
  const field = useRef<HTMLInputElement>(null);
  const list = useRef<HTMLDivElement>(null);

  useLayoutEffect(() => (field.current ?? list.current)?.focus(), []);
  useLayoutEffect(() => {
    list.current?.children[active]?.scrollIntoView({ block: 'nearest' });
  }, [active]);

  const pick = (choice?: Choice): void => {
    if (choice) onPick(choice.value);
    leaveMenu();
  };
  const onKeyDown = (event: KeyboardEvent): void => {
    if (event.isComposing) return;
    if (event.key === 'ArrowDown') setActive((active + 1) % shown.length);
    else if (event.key === 'ArrowUp') setActive((active + shown.length - 1) % shown.length);
    else if (event.key === 'Escape') leaveMenu();
    else if (isPlainEnter(event)) pick(shown[active]);
    else return;
    event.preventDefault();
  };
  const focusProps = { onKeyDown, onBlur: closeMenu, 'aria-activedescendant': `choice-${active}` };

  return (
    <div class="menu">
      {searchHint && (
        <input
          ref={field}
          role="combobox"
          aria-label={searchHint}
          aria-expanded="true"
          aria-controls="choices"
          placeholder={searchHint}
          spellcheck={false}
          value={typed}
          onInput={(event) => {
            setTyped(event.currentTarget.value);
            setActive(0);
          }}
          {...focusProps}
        />
      )}
      <div
        ref={list}
        id="choices"
        role="listbox"
        aria-label={name}
        tabIndex={-1}
        onMouseDown={(event) => event.preventDefault()}
        {...focusProps}
      >
        {shown.map((choice, index) => (
          <button
            key={choice.value}
            id={`choice-${index}`}
            type="button"
            role="option"
            class="flat"
            tabIndex={-1}
            aria-selected={index === active}
            onPointerMove={() => setActive(index)}
            onClick={() => pick(choice)}
          >
            <Icon name={index === currentIndex ? 'check' : 'blank'} />
            <span>
              {choice.label}
              {choice.description && <small>{choice.description}</small>}
            </span>
          </button>
        ))}
      </div>
    </div>
  );
}
