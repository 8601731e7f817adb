import type { VNode } from 'preact';
import { useContext } from 'preact/hooks';
import { describeCall } from '../../server/protocol/events.ts';
import { TASK_TOOL } from '../../server/protocol/fleet.ts';
import type { ToolResult } from '../../server/protocol/log.ts';
import { attempt } from '../actions.ts';
import { Disclosure } from '../controls/disclosure.tsx';
import { Icon } from '../controls/icon.tsx';
import type { BackgroundCommand, CallRow } from '../state/transcript.ts';
import { Diff, LineCounts } from '../text/diff.tsx';
import { Literal } from '../text/literal.tsx';
import { MemoryCard } from './memory-card.tsx';
import { Output } from './output.tsx';
import { TodoList } from './todo-list.tsx';
import { Verbose } from './verbose.ts';

interface CallProps {
  row: CallRow;
  background?: BackgroundCommand;
}

type CallState = ToolResult['status'] | 'queued' | 'running';

export const STATES: Record<CallState, { icon: string; label: string }> = {
  queued: { icon: 'circle-large', label: 'queued' },
  running: { icon: 'loading', label: 'running' },
  ok: { icon: 'check', label: 'done' },
  error: { icon: 'error', label: 'failed' },
  invalid: { icon: 'error', label: 'invalid call' },
  refused: { icon: 'circle-slash', label: 'denied' },
  interrupted: { icon: 'stop-circle', label: 'interrupted' },
};

export function CallView({ row, background }: CallProps): VNode {
  const { call, preview, tail, result } = row;
  const isVerbose = useContext(Verbose);
  const { verb, subject } = describeCall(call);
  const state = result?.status ?? (preview ? 'running' : 'queued');
  if (preview?.kind === 'memory' && state === 'ok') return <MemoryCard memory={preview} />;
  const { icon, label } = STATES[state];
  const hasFailed = state === 'error' || state === 'invalid' || state === 'refused';
  const summary = background
    ? (background.isRunning && 'running') || 'ended'
    : result && (result.summary ?? (state === 'ok' ? undefined : label));

  const line = (
    <>
      <Icon name={background ? 'terminal' : icon} />
      <span class="verb">{verb}</span>
      <span class="subject" title={subject}>
        <Literal text={subject} />
      </span>
      {state === 'ok' && preview?.kind === 'diff' ? (
        <LineCounts added={preview.added} removed={preview.removed} />
      ) : (
        summary && <span class="summary">{summary}</span>
      )}
      {summary !== label && !background && <span class="screen-reader-only">{label}</span>}
    </>
  );
  return (
    <Disclosure
      class={`call ${state}`}
      line={line}
      isOpenByDefault={
        isVerbose || hasFailed || (state === 'running' && Boolean(tail)) || background?.isRunning
      }
    >
      <CallDetails row={row} background={background} />
    </Disclosure>
  );
}

function CallDetails({ row: { call, preview, tail, result }, background }: CallProps): VNode {
  if (preview?.kind === 'todo') {
    return (
      <div class="details">
        <TodoList todos={preview.items} />
      </div>
    );
  }
  const outputFile = result?.outputFile;
  const crewId = call.tool === TASK_TOOL ? String(call.input.conversationId) : undefined;
  const isAppliedDiff = preview?.kind === 'diff' && result?.status === 'ok';
  const output = background ? background.tail : result?.text || tail;
  // A call that never ran has no preview, and its line may be too short for what it asked.
  const asked = preview
    ? (preview.kind === 'command' && preview.command) ||
      (preview.kind === 'task' && preview.prompt) ||
      (preview.kind === 'mcp' && JSON.stringify(preview.input, null, 2))
    : describeCall(call).subject;
  return (
    <div class="details">
      {asked && (
        <pre class="code command" tabIndex={0}>
          <Literal text={asked} />
        </pre>
      )}
      {preview?.kind === 'diff' && <Diff patch={preview.patch} />}
      {output && !isAppliedDiff && <Output text={output} isFromEnd={preview?.kind === 'command'} />}
      {outputFile && (
        <p class="actions full-output">
          <button
            type="button"
            class="link"
            onClick={() => attempt({ type: 'open-mention', path: outputFile, line: 1 })}
          >
            Open the full output
          </button>
        </p>
      )}
      {crewId && (
        <p class="actions full-output">
          <button type="button" class="link" onClick={() => attempt({ type: 'open-crew', crewId })}>
            Open its conversation
          </button>
        </p>
      )}
      {!output && !asked && preview?.kind !== 'diff' && (
        <pre class="code output" tabIndex={0}>
          {JSON.stringify(call.input, null, 2)}
        </pre>
      )}
    </div>
  );
}
