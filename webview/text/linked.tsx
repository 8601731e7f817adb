import type { VNode } from 'preact';
import { attempt } from '../actions.ts';
import { type Mention, splitMentions } from './mentions.ts';

/** Text in which each `file:line` opens that place in the editor. */
export function Linked({ text }: { text: string }): VNode {
  const pieces = splitMentions(text).map((piece) =>
    typeof piece === 'string' ? piece : <MentionLink {...piece} />,
  );
  return <>{pieces}</>;
}

function MentionLink({ text, path, line }: Mention): VNode {
  return (
    <button
      type="button"
      class="link mention"
      onClick={() => attempt({ type: 'open-mention', path, line })}
    >
      {text}
    </button>
  );
}
