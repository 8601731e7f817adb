import type { VscodeTextfield } from '@vscode-elements/elements';
import type { VNode } from 'preact';
import { useEffect, useRef, useState } from 'preact/hooks';
import {
  type ApprovalAnswer,
  type ApprovalRequest,
  describeCall,
} from '../../server/protocol/events.ts';
import type { Preview, ToolCall } from '../../server/protocol/log.ts';
import { attempt, show } from '../actions.ts';
import { Button } from '../controls/button.tsx';
import { Icon } from '../controls/icon.tsx';
import { isPlainEnter } from '../controls/keyboard.ts';
import { Diff, LineCounts } from '../text/diff.tsx';
import { Literal } from '../text/literal.tsx';
import { FormCard } from './form-card.tsx';
import { QuestionCard } from './question-card.tsx';
import { approvalOf, RememberForm, type Remembering } from './remember-form.tsx';
import { ScopeCard } from './scope-card.tsx';

interface ApprovalCardProps {
  call: ToolCall;
  approval: ApprovalRequest;
}

const ICONS: Partial<Record<Preview['kind'], string>> = { command: 'terminal', mcp: 'plug' };

/** It takes no focus and has no shortcut, so that nothing the user was typing can answer it. */
export function ApprovalCard({ call, approval }: ApprovalCardProps): VNode {
  const { callId, preview, reason, rules = [] } = approval;
  const [remembering, setRemembering] = useState<Remembering>({
    span: undefined,
    text: rules.join('\n'),
  });
  const allowing = approvalOf(remembering);
  const [isWritingNote, setWritingNote] = useState(false);
  const [isAnswered, setAnswered] = useState(false);

  const answer = async (choice: ApprovalAnswer): Promise<void> => {
    setAnswered(true);
    show('chat');
    setAnswered(await attempt({ type: 'answer', callId, ...choice }));
  };

  if (preview.kind === 'question') return <QuestionCard callId={callId} {...preview} />;
  if (preview.kind === 'scope')
    return <ScopeCard callId={callId} scope={preview} reason={reason} />;
  // One call can bring several forms, one after another.
  if (preview.kind === 'form') return <FormCard key={approval} callId={callId} form={preview} />;
  return (
    <section class="card approval asks" aria-label="Approval">
      <p class="card-title">
        <Icon name={ICONS[preview.kind] ?? 'file'} />
        <span>{question(preview)}</span>
        {preview.kind === 'diff' && <LineCounts added={preview.added} removed={preview.removed} />}
      </p>
      <Proposal call={call} preview={preview} />
      <p class="muted">
        <Literal text={reason} />
      </p>
      {!isWritingNote && rules.length > 0 && (
        <RememberForm value={remembering} onChange={setRemembering} />
      )}
      {isWritingNote ? (
        <NoteForm
          onDeny={(note) => answer({ allow: false, note })}
          onCancel={() => setWritingNote(false)}
        />
      ) : (
        <div class="actions">
          <Button
            label="Allow"
            disabled={isAnswered || !allowing}
            onPress={() => allowing && answer(allowing)}
          />
          <Button
            label="Deny"
            secondary
            disabled={isAnswered}
            onPress={() => answer({ allow: false })}
          />
          <button type="button" class="link" onClick={() => setWritingNote(true)}>
            Add a note
          </button>
        </div>
      )}
    </section>
  );
}

export function question(preview: Preview): string {
  switch (preview.kind) {
    case 'command':
      return 'Run this command?';
    case 'diff':
      return preview.isNew ? 'Create this file?' : 'Edit this file?';
    case 'read':
      return 'Read from here?';
    case 'fetch':
      return 'Fetch this page?';
    case 'task':
      return 'Start this subagent?';
    case 'skill':
      return 'Load this skill?';
    case 'question':
      return preview.question;
    case 'mcp':
      return 'Call this MCP tool?';
    case 'form':
      return preview.message;
    case 'scope':
      return 'Run this?';
    case 'memory':
      return 'Propose this memory?';
    case 'todo':
      return 'Update the plan?';
  }
}

function Proposal({ call, preview }: { call: ToolCall; preview: Preview }): VNode {
  switch (preview.kind) {
    case 'command':
      return (
        <div class="details">
          <Path label="in " path={preview.cwd} />
          <pre class="code command">
            <Literal text={preview.command} />
          </pre>
        </div>
      );
    case 'diff':
      return (
        <div class="details">
          <Path path={preview.path} />
          <Diff patch={preview.patch} />
        </div>
      );
    case 'mcp':
      return (
        <div class="details">
          <Path label={`${preview.server}: `} path={preview.tool} />
          <pre class="code command">
            <Literal text={JSON.stringify(preview.input, null, 2)} />
          </pre>
        </div>
      );
    default: {
      const { verb, subject } = describeCall(call);
      return (
        <div class="details">
          {preview.kind === 'read' && <Path path={preview.path} />}
          <pre class="code">
            <Literal text={`${verb} ${preview.kind === 'fetch' ? preview.url : subject}`} />
          </pre>
        </div>
      );
    }
  }
}

/** The whole path, with its last part standing out. */
function Path({ label, path }: { label?: string; path: string }): VNode {
  const nameStart = Math.max(path.lastIndexOf('/'), path.lastIndexOf('\\')) + 1;
  return (
    <p class="path">
      {label}
      <Literal text={path.slice(0, nameStart)} />
      <strong>
        <Literal text={path.slice(nameStart)} />
      </strong>
    </p>
  );
}

interface NoteFormProps {
  onDeny: (note?: string) => void;
  onCancel: () => void;
}

function NoteForm({ onDeny, onCancel }: NoteFormProps): VNode {
  const field = useRef<VscodeTextfield>(null);
  useEffect(() => field.current?.focus(), []);

  const deny = (): void => onDeny(field.current?.value.trim() || undefined);
  const onKeyDown = (event: KeyboardEvent): void => {
    if (isPlainEnter(event)) {
      event.preventDefault();
      deny();
    } else if (event.key === 'Escape' && !event.isComposing) {
      event.preventDefault();
      onCancel();
    }
  };
  const prompt = 'What should Oxagen do instead?';
  return (
    <>
      <vscode-textfield ref={field} label={prompt} placeholder={prompt} onKeyDown={onKeyDown} />
      <div class="actions">
        <Button label="Deny with note" onPress={deny} />
        <Button label="Cancel" secondary onPress={onCancel} />
      </div>
    </>
  );
}
