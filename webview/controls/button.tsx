import type { VNode } from 'preact';

interface ButtonProps {
  label: string;
  secondary?: boolean;
  disabled?: boolean;
  onPress: () => void;
}

export function Button({
  label,
  secondary = false,
  disabled = false,
  onPress,
}: ButtonProps): VNode {
  // The next card's button can appear in the same place, under the second half of a double click.
  const pressOnce = (event: MouseEvent): void => {
    if (event.detail <= 1) onPress();
  };
  // A press can move the focus to the composer, where the same key would then be typed.
  const keepKey = (event: KeyboardEvent): void => {
    if (event.key === 'Enter' || event.key === ' ') event.preventDefault();
  };
  return (
    <vscode-button
      secondary={secondary}
      disabled={disabled}
      onClick={pressOnce}
      onKeyDown={keepKey}
    >
      {label}
    </vscode-button>
  );
}
