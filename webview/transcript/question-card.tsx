import type { VscodeTextfield } from '@vscode-elements/elements';
import type { VNode } from 'preact';
import { useRef } from 'preact/hooks';
import { attempt } from '../actions.ts';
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
  const answer = (note?: string): void =>
    void attempt({ type: 'answer', callId, allow: true, note });
  const answerTyped = (): void => answer(field.current?.value);
  return (
    <section class="card approval asks" aria-label="Question">
      <p class="card-title">
        <Icon name="question" />
        <Literal text={question} />
      </p>
      <div class="actions">
        {options.map((option) => (
          <Button key={option} label={option} secondary onPress={() => answer(option)} />
        ))}
      </div>
      <vscode-textfield
        ref={field}
        label="Your answer"
        placeholder="Your answer"
        onKeyDown={(event: KeyboardEvent) => isPlainEnter(event) && answerTyped()}
      />
      <div class="actions">
        <Button label="Answer" onPress={answerTyped} />
        <Button label="Skip" secondary onPress={() => answer()} />
      </div>
    </section>
  );
}
