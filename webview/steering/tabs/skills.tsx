import type { VNode } from 'preact';
import type { ListedSkill, SkillDraft } from '../../../server/protocol/steering-requests.ts';
import { Button } from '../../controls/button.tsx';
import { Literal } from '../../text/literal.tsx';
import { attempt, merge, perform, propose } from '../actions.ts';
import { ConfirmedLink, Empty, Link } from '../controls/fields.tsx';
import { Filtered } from '../controls/paged.tsx';
import { type State, update } from '../state.ts';
import { scopeName } from '../words.ts';
import { forget } from './memories.tsx';
import { SkillForm } from './skill-form.tsx';

const BLANK: SkillDraft = { name: '', description: '', procedure: '', tools: '' };

async function draftFromRun(): Promise<void> {
  const { turn, project: folder } = (await attempt('pick-turn', {})) ?? {};
  if (!turn) return;
  const drafted = await perform('Reading the run', 'oxagen/steering/draftSkill', { turn, folder });
  update({ draft: drafted?.draft });
}

const textsOf = ({ name, description, source, repos }: ListedSkill): string[] => [
  name,
  description,
  source,
  ...repos,
];

const keyOf = ({ place }: ListedSkill): string =>
  place.type === 'memory' ? place.memory.id : Object.values(place).join('\n');

function SkillActions({ skill: { name, description, place } }: { skill: ListedSkill }): VNode {
  const link = (label: string, onPress: () => unknown): VNode => (
    <Link label={label} subject={name} onPress={onPress} />
  );
  switch (place.type) {
    case 'published':
      return (
        <>
          {link('Open', () => attempt('show-published', { path: place.path }))}
          {link('Archive', () => propose('oxagen/steering/archive', { path: place.path }))}
        </>
      );
    case 'branch':
      return (
        <>
          {link('Review', () => attempt('review-branch', { branch: place.branch, title: name }))}
          {link('Merge its PR', () => merge(place.branch))}
        </>
      );
    case 'memory': {
      const { memory, text: procedure } = place;
      const draft = { ...BLANK, name, description, procedure, memory, project: memory.project };
      return (
        <>
          {link('Accept', () => update({ draft }))}
          <ConfirmedLink label="Forget" subject={name} onPress={() => forget(memory)} />
        </>
      );
    }
  }
}

function SkillRow({ skill }: { skill: ListedSkill }): VNode {
  const { name, description, source, repos, limit } = skill;
  const tools = limit ? `Tool limit: ${limit.tools.join(', ') || 'no tools'}` : 'No tool limit';
  return (
    <li class="line">
      <div class="body">
        <p>
          <span class="name">{name}</span> <span class="tag">{source}</span>
        </p>
        <p class="statement">
          <Literal text={description} />
        </p>
        <p class="facts">
          {scopeName(repos)} · {tools}
        </p>
        {limit && (
          <dl class="holds">
            {limit.holds.map(({ harness, hold }) => (
              <div key={harness}>
                <dt class="muted">{harness}</dt>
                <dd>{hold}</dd>
              </div>
            ))}
          </dl>
        )}
      </div>
      <div class="actions">
        <SkillActions skill={skill} />
      </div>
    </li>
  );
}

export function SkillsTab({ skills, state }: { skills: ListedSkill[]; state: State }): VNode {
  if (state.draft) return <SkillForm draft={state.draft} folders={state.folders} />;
  const actions = (
    <>
      <Button label="Write a skill" onPress={() => update({ draft: BLANK })} />
      <Button label="Save from a run" secondary onPress={draftFromRun} />
    </>
  );
  if (skills.length === 0) {
    return (
      <Empty
        title="No skills yet"
        text="A skill is a procedure that an agent loads when a task calls for it. Import brings skills, commands and subagents here."
      >
        {actions}
      </Empty>
    );
  }
  return (
    <Filtered noun="skills" rows={skills} textsOf={textsOf} actions={actions}>
      {(skill) => <SkillRow key={keyOf(skill)} skill={skill} />}
    </Filtered>
  );
}
