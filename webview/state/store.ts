import { useLayoutEffect, useState } from 'preact/hooks';
import { applyChange, type Change, INITIAL_STATE, type PanelState } from './panel.ts';

let state = INITIAL_STATE;
let draw: ((state: PanelState) => void) | undefined;
let isFramePending = false;

export const getState = (): PanelState => state;

export function dispatch(change: Change): void {
  state = applyChange(state, change, Date.now());
  if (change.type === 'events') drawNextFrame();
  else draw?.(state);
}

/** However fast events arrive, they cost one drawing a frame, and none while the panel is hidden. */
function drawNextFrame(): void {
  if (isFramePending) return;
  isFramePending = true;
  requestAnimationFrame(() => {
    isFramePending = false;
    draw?.(state);
  });
}

/** For the root component alone. */
export function usePanelState(): PanelState {
  const [drawn, setDrawn] = useState(state);
  useLayoutEffect(() => {
    draw = setDrawn;
  }, []);
  return drawn;
}
