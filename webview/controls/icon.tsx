import type { VNode } from 'preact';

/** A codicon. `loading` spins. */
export function Icon({ name }: { name: string }): VNode {
  return <span class={`codicon codicon-${name}`} aria-hidden="true" />;
}

interface IconButtonProps {
  icon: string;
  label: string;
  disabled?: boolean;
  isExpanded?: boolean;
  onClick: () => void;
}

export function IconButton({ icon, label, disabled, isExpanded, onClick }: IconButtonProps): VNode {
  return (
    <button
      type="button"
      class="flat icon-button"
      title={label}
      aria-label={label}
      aria-expanded={isExpanded}
      disabled={disabled}
      onClick={onClick}
    >
      <Icon name={icon} />
    </button>
  );
}

export function Logo(): VNode {
  return (
    <svg class="logo" viewBox="0 0 24 24" aria-hidden="true">
      <path d="M12 1.8 21 6.9v10.2l-9 5.1-9-5.1V6.9zM8 9l3 3-3 3m5 0h3.5" />
    </svg>
  );
}
