import type { VNode } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import type { SkillDraft } from '../../../server/protocol/steering-requests.ts';
import { Button } from '../../controls/button.tsx';
import type { Folder } from '../../messages.ts';
import { propose } from '../actions.ts';
import { getState, update } from '../state.ts';

function edit(change: Partial<SkillDraft>): void {
  const { draft } = getState();
  update({ draft: draft && { ...draft, ...change } });
}

const end = (): void => update({ draft: undefined, problem: undefined });

export function SkillForm({ draft, folders }: { draft: SkillDraft; folders: Folder[] }): VNode {
  const form = useRef<HTMLElement>(null);
  useLayoutEffect(() => form.current?.querySelector('input')?.focus(), []);

  const field = (key: 'name' | 'description' | 'tools', label: string, example: string): VNode => (
    <label class="field">
      {label}
      <input
        type="text"
        placeholder={example}
        value={draft[key]}
        onInput={({ currentTarget }) => edit({ [key]: currentTarget.value })}
      />
    </label>
  );
  async function submit(): Promise<void> {
    if (await propose('oxagen/steering/writeSkill', { draft })) end();
  }
  return (
    <section class="stack skill-form" aria-label="New skill" ref={form}>
      {field('name', 'Name', 'cut-a-release')}
      {field('description', 'When to use it', 'Use when asked to publish a new version.')}
      <label class="field">
        Procedure
        <textarea
          value={draft.procedure}
          onInput={({ currentTarget }) => edit({ procedure: currentTarget.value })}
        />
      </label>
      {field('tools', 'Tool limit (blank for none)', 'Read, Grep, Bash')}
      <label class="field">
        Repository
        <select
          value={draft.project ?? ''}
          onChange={({ currentTarget }) => edit({ project: currentTarget.value || undefined })}
        >
          <option value="">Every repository</option>
          {folders.map(({ name, path }) => (
            <option key={path} value={path}>
              {name}
            </option>
          ))}
        </select>
      </label>
      <div class="actions">
        <Button label="Open steering PR" onPress={submit} />
        <Button label="Cancel" secondary onPress={end} />
      </div>
    </section>
  );
}
