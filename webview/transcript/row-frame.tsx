import type { ComponentChildren, VNode } from 'preact';
import { HoldsMatch } from '../controls/disclosure.tsx';

interface RowFrameProps {
  position: number;
  /** The position of the row that holds Find's current match. */
  found?: number;
  /** One-line rows stand closer together. */
  isLine?: boolean;
  children: ComponentChildren;
}

/** Lets Find and the saved scroll position get at a row. */
export function RowFrame({ position, found, isLine, children }: RowFrameProps): VNode {
  return (
    <div class={isLine ? 'row line' : 'row'} data-position={position}>
      <HoldsMatch.Provider value={found === position}>{children}</HoldsMatch.Provider>
    </div>
  );
}
