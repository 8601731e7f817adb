// Registers the custom elements that the panel uses, and tells JSX about them.
import '@vscode-elements/elements/dist/vscode-button/index.js';
import '@vscode-elements/elements/dist/vscode-option/index.js';
import '@vscode-elements/elements/dist/vscode-single-select/index.js';
import '@vscode-elements/elements/dist/vscode-textfield/index.js';
import type {
  VscodeButton,
  VscodeOption,
  VscodeSingleSelect,
  VscodeTextfield,
} from '@vscode-elements/elements';
import type { HTMLAttributes } from 'preact';

type Props<Element extends HTMLElement, Own extends keyof Element> = HTMLAttributes<Element> &
  Partial<Pick<Element, Own>>;

declare module 'preact' {
  namespace JSX {
    interface IntrinsicElements {
      'vscode-button': Props<VscodeButton, 'secondary' | 'disabled' | 'block'>;
      'vscode-option': Props<VscodeOption, 'value' | 'selected'>;
      'vscode-single-select': Props<VscodeSingleSelect, 'value' | 'label'>;
      'vscode-textfield': Props<VscodeTextfield, 'value' | 'label' | 'type' | 'placeholder'>;
    }
  }
}
