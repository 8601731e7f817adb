import { type ComponentChildren, createContext, type VNode } from 'preact';
import { useContext, useLayoutEffect, useState } from 'preact/hooks';
import { Icon } from './icon.tsx';

interface DisclosureProps {
  class: string;
  line: ComponentChildren;
  /** Holds until the user opens or closes it. */
  isOpenByDefault?: boolean;
  children: ComponentChildren;
}

/** Find's current match is in here, so what is collapsed opens. */
export const HoldsMatch = createContext(false);

/** One line that expands. Its content isn't built until then. */
export function Disclosure(props: DisclosureProps): VNode {
  const [chosen, setChosen] = useState<boolean>();
  const holdsMatch = useContext(HoldsMatch);
  useLayoutEffect(() => {
    if (holdsMatch) setChosen(true);
  }, [holdsMatch]);
  const isOpen = chosen ?? props.isOpenByDefault ?? false;
  return (
    <div class={`disclosure ${props.class}`}>
      <button
        type="button"
        class="flat disclosure-line"
        aria-expanded={isOpen}
        onClick={() => setChosen(!isOpen)}
      >
        {props.line}
        <Icon name={isOpen ? 'chevron-down' : 'chevron-right'} />
      </button>
      {isOpen && <div class="disclosure-body">{props.children}</div>}
    </div>
  );
}
