import type { VNode } from 'preact';
import { Composer } from './composer/composer.tsx';
import { Options } from './composer/options.tsx';
import { StatusLine } from './composer/status-line.tsx';
import { ProblemCard } from './controls/problem-card.tsx';
import { KeyScreen } from './keys/key-screen.tsx';
import { currentProblem, isEmpty, isFirstRun } from './state/panel.ts';
import { usePanelState } from './state/store.ts';
import { Announcer } from './transcript/announcer.tsx';
import { TranscriptView } from './transcript/transcript-view.tsx';
import { Welcome } from './welcome.tsx';

export function App(): VNode {
  const state = usePanelState();
  const { status, transcript } = state;
  const problem = currentProblem(state);
  const isLoading = !problem && !status;
  const showsKeys = state.screen === 'keys' || isFirstRun(state);

  return (
    <main class="panel" aria-busy={isLoading}>
      {showsKeys && <KeyScreen state={state} />}
      {/* Hidden, not removed, so that what is expanded stays so. */}
      <div class="chat" hidden={showsKeys}>
        {transcript && !isEmpty(state) && (
          <TranscriptView
            key={state.conversationId}
            transcript={transcript}
            isSending={state.isSending}
          />
        )}
        {isEmpty(state) && status && (transcript || problem) && <Welcome keys={status.keys} />}
      </div>
      <div class="dock">
        {problem && !(showsKeys && problem.remedy?.kind === 'set-key') && (
          <ProblemCard problem={problem} />
        )}
        {transcript?.turn && (
          <StatusLine transcript={transcript} clockOffsetMs={state.clockOffsetMs} />
        )}
        {!showsKeys && !isLoading && (
          <>
            <Composer state={state} />
            <Options state={state} />
          </>
        )}
      </div>
      <Announcer transcript={transcript} />
    </main>
  );
}
