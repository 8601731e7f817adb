import type { VNode } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { show } from '../actions.ts';
import { Icon } from '../controls/icon.tsx';
import { isPlainEnter } from '../controls/keyboard.ts';
import type { Menu } from '../state/panel.ts';
import { dispatch } from '../state/store.ts';
import { type Choice, ChoiceList, stepped } from './choice-list.tsx';

interface PickerProps {
  menu: Menu;
  name: string;
  icon?: string;
  isOpen: boolean;
  label: string;
  /** The button's text, where the label alone wouldn't say what it is about. */
  text?: string;
  value?: string;
  /** With a hint, the menu has a field to type in. */
  searchHint?: string;
  choices: (typed: string) => Choice[];
  onPick: (value: string) => void;
}

const closeMenu = (): void => dispatch({ type: 'menu', menu: undefined });

export function Picker(props: PickerProps): VNode {
  const { menu, name, icon, isOpen, label, text = label, value } = props;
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
        {icon && <Icon name={icon} />}
        <span class="label">{text}</span>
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

  const pick = (choice?: Choice): void => {
    if (choice) onPick(choice.value);
    leaveMenu();
  };
  const onKeyDown = (event: KeyboardEvent): void => {
    if (event.isComposing) return;
    const next = stepped(event.key, active, shown.length);
    if (next !== undefined) setActive(next);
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
      <ChoiceList
        list={list}
        name={name}
        choices={shown}
        active={active}
        checked={currentIndex}
        attributes={focusProps}
        onActivate={setActive}
        onPick={pick}
      />
    </div>
  );
}
