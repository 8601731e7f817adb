import type { VNode } from 'preact';
import type { Overview } from '../../server/protocol/steering-requests.ts';
import { Button } from '../controls/button.tsx';
import { IconButton } from '../controls/icon.tsx';
import { refresh } from './actions.ts';
import { ProblemNote, ReportNote, Task } from './feedback.tsx';
import { enterImport } from './import/actions.ts';
import { Proposals } from './proposals.tsx';
import { type State, TABS, type Tab, update } from './state.ts';
import { MemoriesTab } from './tabs/memories.tsx';
import { RecordsTab } from './tabs/records.tsx';
import { RepositoriesTab } from './tabs/repositories.tsx';
import { SkillsTab } from './tabs/skills.tsx';

function moveByKey(event: KeyboardEvent, from: number): void {
  const targets: Record<string, number> = {
    ArrowLeft: from - 1,
    ArrowRight: (from + 1) % TABS.length,
    Home: 0,
    End: -1,
  };
  const tab = TABS.at(targets[event.key] ?? TABS.length);
  if (!tab) return;
  event.preventDefault();
  update({ tab });
  document.getElementById(`tab-${tab}`)?.focus();
}

function TabList({ state: { tab: open, overview, repositories } }: { state: State }): VNode {
  const counts: Record<Tab, number | undefined> = {
    Records: overview?.records.length,
    Skills: overview?.skills.length,
    Memories: overview?.memories.length,
    Repositories: repositories?.length,
  };
  return (
    <div class="tabs" role="tablist" aria-label="Steering">
      {TABS.map((tab, index) => (
        <button
          key={tab}
          id={`tab-${tab}`}
          type="button"
          role="tab"
          aria-selected={tab === open}
          tabIndex={tab === open ? 0 : -1}
          onClick={() => update({ tab })}
          onKeyDown={(event) => moveByKey(event, index)}
        >
          {tab} {counts[tab] ? <span class="badge">{counts[tab].toLocaleString('en')}</span> : null}
        </button>
      ))}
    </div>
  );
}

function TabContent({ state, overview }: { state: State; overview: Overview }): VNode {
  switch (state.tab) {
    case 'Records':
      return <RecordsTab records={overview.records} />;
    case 'Skills':
      return <SkillsTab skills={overview.skills} state={state} />;
    case 'Memories':
      return <MemoriesTab memories={overview.memories} />;
    case 'Repositories':
      return <RepositoriesTab repositories={state.repositories} />;
  }
}

export function SteeringScreen({ state }: { state: State }): VNode {
  const { overview, outdated, problem, report, task } = state;
  const unasked = outdated.overview ?? overview?.broken ?? outdated.repositories ?? outdated.remote;
  return (
    <>
      <header class="bar">
        <div class="heading">
          <h1>Steering</h1>
          <p class="muted">{overview?.address}</p>
        </div>
        <Task task={task ?? (overview || unasked ? undefined : 'Reading')} />
        <IconButton icon="refresh" label="Refresh" onClick={refresh} />
        <Button label="Import" secondary onPress={() => enterImport({})} />
      </header>
      <div class="content">
        {problem && <ProblemNote key={problem} problem={problem} />}
        {unasked && !problem && <ProblemNote problem={unasked} isUnasked />}
        {report && <ReportNote key={report} report={report} />}
        {overview?.proposals[0] && <Proposals proposals={overview.proposals} />}
        <TabList state={state} />
        <div class="stack" role="tabpanel" aria-labelledby={`tab-${state.tab}`}>
          {overview && <TabContent state={state} overview={overview} />}
        </div>
      </div>
    </>
  );
}
