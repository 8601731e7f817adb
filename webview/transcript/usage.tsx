import type { VNode } from 'preact';
import { show } from '../actions.ts';
import { describeContext, formatCost } from '../composer/cost.ts';
import { type Transcript, totalCost } from '../state/transcript.ts';

/** How full the model's context is, and what the conversation has cost. */
export function Usage({ transcript }: { transcript: Transcript }): VNode {
  const { share, text, title } = describeContext(transcript);
  return (
    <span class="usage">
      <span class="context-use" title={title}>
        <svg viewBox="0 0 16 16" role="img" aria-label="Context used">
          <circle cx="8" cy="8" r="6" />
          <circle cx="8" cy="8" r="6" pathLength={1} stroke-dasharray={`${share} 1`} />
        </svg>
        {text}
      </span>
      <button
        type="button"
        class="flat cost"
        title="What this conversation has cost. Show it by model"
        onClick={() => show('cost')}
      >
        {formatCost(totalCost(transcript))}
      </button>
    </span>
  );
}
