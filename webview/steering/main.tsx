import '@vscode/codicons/dist/codicon.css';
import './steering.css';
import '../controls/elements.ts';
import { render, type VNode } from 'preact';
import { refresh, reload } from './actions.ts';
import { enterImport } from './import/actions.ts';
import { ImportScreen } from './import/import-screen.tsx';
import { ask, listen } from './link.ts';
import { getState, update, usePageState } from './state.ts';
import { SteeringScreen } from './steering-screen.tsx';

function App(): VNode {
  const state = usePageState();
  const isLoading = !state.overview && !state.outdated.overview;
  return (
    <main class="panel steering" aria-busy={isLoading || state.task !== undefined}>
      {state.door ? <ImportScreen state={state} /> : <SteeringScreen state={state} />}
    </main>
  );
}

render(<App />, document.body);

listen((message) => {
  if (message.type === 'folders') update({ folders: message.folders });
  else if (message.type === 'refresh') void (message.cause === 'shown' ? refresh() : reload());
  else if (message.screen === 'steering') update({ door: undefined });
  else if (!getState().door) void enterImport({});
});

void ask('ready', {}).then(refresh);
