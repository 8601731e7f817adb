import '@vscode/codicons/dist/codicon.css';
import './styles/main.css';
import './controls/elements.ts';
import { render } from 'preact';
import { stopTurn } from './actions.ts';
import { App } from './app.tsx';
import { listen, request } from './extension-link.ts';
import { dispatch, getState } from './state/store.ts';

render(<App />, document.body);
listen(dispatch);
if (document.hasFocus()) void request({ type: 'focus', hasFocus: true });

void request({ type: 'ready' }).then(({ problem }) => {
  if (problem) dispatch({ type: 'problem', problem });
});

// Settings and keys can change outside the editor, and the pickers must say what a send will use.
window.addEventListener('focus', () => void request({ type: 'refresh-status' }));

for (const type of ['focus', 'blur'])
  window.addEventListener(type, () => void request({ type: 'focus', hasFocus: type === 'focus' }));

document.addEventListener('keydown', (event) => {
  const isTaken = event.defaultPrevented || event.isComposing || getState().screen !== 'chat';
  if (event.key === 'Escape' && !isTaken) stopTurn();
});
