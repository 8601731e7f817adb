import type { VNode } from 'preact';
import { memo } from 'preact/compat';
import { splitSlug } from '../../server/protocol/model-names.ts';
import { resumeTurn } from '../actions.ts';
import { Disclosure } from '../controls/disclosure.tsx';
import { Icon } from '../controls/icon.tsx';
import { ProblemCard } from '../controls/problem-card.tsx';
import type { BackgroundCommand, ContextRow, EndRow, Row } from '../state/transcript.ts';
import { Literal } from '../text/literal.tsx';
import { Markdown } from '../text/markdown.tsx';
import { ApprovalCard } from './approval-card.tsx';
import { CallView } from './call-view.tsx';
import { SubagentView } from './subagent-view.tsx';
import { UserMessage } from './user-message.tsx';
import { VerdictView } from './verdict-view.tsx';

const END_LABELS: Record<EndRow['status'], string> = {
  complete: 'Done',
  incomplete: 'Not finished',
  unverified: 'Not verified',
  stopped: 'Stopped',
  failed: 'Failed',
};

interface RowViewProps {
  row: Row;
  isLatest?: boolean;
  /** A turn is running. */
  isBusy?: boolean;
  background?: BackgroundCommand;
}

export const RowView = memo(
  ({ row, isLatest = false, isBusy = false, background }: RowViewProps): VNode => {
    switch (row.type) {
      case 'user':
        return <UserMessage key={row.id} row={row} isBusy={isBusy} />;
      case 'text':
        return <Markdown text={row.text} />;
      case 'reasoning':
        return <Reasoning text={row.text} />;
      case 'call':
        if (row.steps) return <SubagentView row={row} steps={row.steps} />;
        return row.approval ? (
          <ApprovalCard key={row.call.callId} call={row.call} approval={row.approval} />
        ) : (
          <CallView row={row} background={background} />
        );
      case 'notice':
        return (
          <p class="remark">
            <Icon name="info" />
            <span>{row.text}</span>
          </p>
        );
      case 'sandbox':
        return (
          <p class="sandbox-note" title={`Sandbox ${row.text}`}>
            Sandbox {row.text}
          </p>
        );
      case 'grant':
        return <Grant rules={row.rules} />;
      case 'context':
        if (row.stage === 'plan') return <Plan model={row.source} text={row.text} />;
        if (row.stage === 'report') return <Markdown text={row.text} />;
        return <Context row={row} />;
      case 'verdict':
        return <VerdictView verdict={row} />;
      case 'route':
        return (
          <p class="sandbox-note" title={row.reason}>
            Routed to {row.text}
          </p>
        );
      case 'compaction':
        return <Compaction summary={row.text} />;
      case 'end':
        return <Ending row={row} isLatest={isLatest} />;
    }
  },
);

function Grant({ rules }: { rules: string[] }): VNode {
  return (
    <p class="remark grant">
      <Icon name="unlock" />
      <span>
        Allowed from now on:{' '}
        {rules.map((rule) => (
          <span key={rule} class="rule">
            <Literal text={rule} />
          </span>
        ))}
      </span>
    </p>
  );
}

/** What the model was given besides the person's own words. */
function Context({ row: { source, text, image } }: { row: ContextRow }): VNode {
  const line = (
    <>
      <Icon name={image ? 'file-media' : 'note'} />
      <span class="source" title={source}>
        Context from {source}
      </span>
    </>
  );
  return (
    <Disclosure class="context" line={line}>
      <div class="details">
        <pre class="code output" tabIndex={0}>
          <Literal text={text} />
        </pre>
        {image && (
          <img
            class="sent-image"
            src={`data:${image.mediaType};base64,${image.data}`}
            alt={source}
          />
        )}
      </div>
    </Disclosure>
  );
}

function Plan({ model, text }: { model: string; text: string }): VNode {
  const line = (
    <>
      <Icon name="list-ordered" />
      <span class="source" title={model}>
        Plan by {splitSlug(model).name}
      </span>
    </>
  );
  return (
    <Disclosure class="reasoning" line={line}>
      <Markdown text={text} />
    </Disclosure>
  );
}

function Compaction({ summary }: { summary?: string }): VNode {
  const line = (
    <>
      <Icon name="fold" />
      <span class="source">{summary ? 'Compacted into a summary' : 'Compacted old output'}</span>
    </>
  );
  return (
    <Disclosure class="compaction reasoning" line={line}>
      <Markdown text={summary ?? 'Older tool output is hidden from the model, to save space.'} />
    </Disclosure>
  );
}

function Reasoning({ text }: { text: string }): VNode {
  const line = (
    <>
      <Icon name="lightbulb" />
      <span>Reasoning</span>
    </>
  );
  return (
    <Disclosure class="reasoning" line={line}>
      <Markdown text={text} />
    </Disclosure>
  );
}

function Ending({ row, isLatest }: { row: EndRow; isLatest: boolean }): VNode {
  const remedy = row.problem?.remedy?.kind;
  // After a new key or model, the same turn can go on without being typed again.
  const canContinue =
    isLatest && !['retry', 'new-conversation', 'allow-more'].includes(remedy ?? '');
  const continueLink = canContinue && (
    <button type="button" class="link" onClick={resumeTurn}>
      Continue
    </button>
  );
  return row.problem ? (
    <ProblemCard problem={row.problem} isPast={!isLatest}>
      {continueLink}
    </ProblemCard>
  ) : (
    <p class="remark">
      <Icon name="stop-circle" />
      <span>{END_LABELS[row.status]}</span>
      {continueLink}
    </p>
  );
}
