import type { VscodeTextfield } from '@vscode-elements/elements';
import type { VNode } from 'preact';
import { useRef, useState } from 'preact/hooks';
import { attempt, show } from '../actions.ts';
import { Button } from '../controls/button.tsx';
import { Icon } from '../controls/icon.tsx';
import { isPlainEnter } from '../controls/keyboard.ts';
import { Literal } from '../text/literal.tsx';

interface QuestionCardProps {
  callId: string;
  question: string;
  options: string[];
}

/** Like an approval, it takes no focus. */
export function QuestionCard({ callId, question, options }: QuestionCardProps): VNode {
  const field = useRef<VscodeTextfield>(null);
  const [isAnswered, setAnswered] = useState(false);
  const answer = async (note?: string): Promise<void> => {
    setAnswered(true);
    show('chat');
    setAnswered(await attempt({ type: 'answer', callId, allow: true, note }));
  };
  const answerTyped = (): void => {
    const typed = field.current?.value.trim();
    if (typed) void answer(typed);
    else field.current?.focus();
  };
  const onKeyDown = (event: KeyboardEvent): void => {
    if (!isPlainEnter(event)) return;
    event.preventDefault();
    answerTyped();
  };
  return (
    <section class="card approval asks" aria-label="Question">
      <p class="card-title">
        <Icon name="question" />
        <span>
          <Literal text={question} />
        </span>
      </p>
      {options.length > 0 && (
        <div class="answers">
          {options.map((option) => (
            <button
              key={option}
              type="button"
              class="flat"
              disabled={isAnswered}
              // The next question's option can appear under the second half of a double click.
              onClick={(event) => event.detail <= 1 && answer(option)}
            >
              {option}
            </button>
          ))}
        </div>
      )}
      <vscode-textfield
        ref={field}
        label="Your answer"
        placeholder={options.length > 0 ? 'Or write your own' : 'Your answer'}
        onKeyDown={onKeyDown}
      />
      <div class="actions">
        <Button label="Answer" disabled={isAnswered} onPress={answerTyped} />
        <Button label="Skip" secondary disabled={isAnswered} onPress={() => answer()} />
      </div>
    </section>
  );
}
