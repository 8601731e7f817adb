import type { VNode } from 'preact';
import { useMemo, useState } from 'preact/hooks';
import type { Scan, ScannedFile, ScannedRepository } from '../../../server/protocol/import.ts';
import { Button } from '../../controls/button.tsx';
import { Icon, IconButton } from '../../controls/icon.tsx';
import { Segments } from '../../transcript/segments.tsx';
import { Empty, Link } from '../controls/fields.tsx';
import { Filter, matches, Paged } from '../controls/paged.tsx';
import { ProblemNote, Task } from '../feedback.tsx';
import type { State } from '../state.ts';
import { leaveImport, scanAgain, tickFiles } from './actions.ts';
import { type Choices, choiceAt, undecidedAt } from './choices.ts';
import { FileRow } from './file-row.tsx';
import { ImportFooter } from './import-footer.tsx';

const VIEWS = {
  'All files': (): boolean => true,
  'New or changed': ({ state }: ScannedFile): boolean => state === 'new' || state === 'changed',
  Conflicts: ({ items }: ScannedFile): boolean => items.some(({ conflictsWith }) => conflictsWith),
};
type View = keyof typeof VIEWS;

const VIEW_CHOICES = (Object.keys(VIEWS) as View[]).map((value) => ({ value, label: value }));

interface GroupProps {
  repository: ScannedRepository;
  choices: Choices;
  view: View;
  query: string;
}

function RepositoryGroup({ repository, choices, view, query }: GroupProps): VNode {
  const { name, branch, isLinked, files } = repository;
  const places = useMemo(
    () =>
      repository.files
        .filter((file) => VIEWS[view](file) && matches(query, [file.path, file.harness]))
        .map((file) => ({ repository, file })),
    [repository, view, query],
  );
  const tick = (selected: boolean) => (): void =>
    tickFiles(
      places.filter(({ file }) => file.items.length > 0),
      selected,
    );
  return (
    <section class="stack" aria-label={name}>
      <div class="line">
        <Icon name="repo" />
        <h2>{name}</h2>
        <span class="body facts">
          {branch ?? 'working tree'} · {isLinked ? 'linked' : 'the steering PR links it'}
        </span>
        {places.length > 1 && (
          <div class="actions">
            <Link label="Tick all" subject={name} onPress={tick(true)} />
            <Link label="Untick all" subject={name} onPress={tick(false)} />
          </div>
        )}
      </div>
      {places.length === 0 && (
        <p class="muted">
          {files.length > 0 ? 'No files match.' : 'No agent configuration was found here.'}
        </p>
      )}
      <Paged key={`${view}\n${query}`} noun="files" rows={places}>
        {(place) => (
          <FileRow
            key={place.file.path}
            place={place}
            choice={choiceAt(choices, place)}
            undecided={undecidedAt(choices, place)}
            showsConflicts={view === 'Conflicts'}
          />
        )}
      </Paged>
    </section>
  );
}

function Failed({ state: { problem, scan } }: { state: State }): VNode | null {
  if (!problem) return null;
  return (
    <ProblemNote key={problem} problem={problem}>
      {(problem.code === 'stale' || !scan) && <Button label="Scan again" onPress={scanAgain} />}
    </ProblemNote>
  );
}

function Picker({ state, scan }: { state: State; scan: Scan }): VNode {
  const [view, setView] = useState<View>(state.door?.isReview ? 'New or changed' : 'All files');
  const [query, setQuery] = useState('');
  function showConflicts(): void {
    setView('Conflicts');
    setQuery('');
  }
  return (
    <>
      <div class="content">
        <Failed state={state} />
        <div class="toolbar">
          <Filter noun="files" query={query} onChange={setQuery} />
          <Segments label="Show" choices={VIEW_CHOICES} value={view} onChange={setView} />
        </div>
        {scan.repositories.map((repository) => (
          <RepositoryGroup
            key={repository.id}
            repository={repository}
            choices={state.choices}
            view={view}
            query={query}
          />
        ))}
      </div>
      <ImportFooter state={state} scan={scan} onShowConflicts={showConflicts} />
    </>
  );
}

export function ImportScreen({ state }: { state: State }): VNode {
  const { scan, task } = state;
  return (
    <>
      <header class="bar">
        <div class="heading">
          <h1>Import agent configuration</h1>
          <p class="muted">Nothing steers an agent until you merge the steering PR.</p>
        </div>
        <Task task={task} />
        <IconButton icon="refresh" label="Rescan" onClick={scanAgain} />
        <Button label="Cancel" secondary onPress={leaveImport} />
      </header>
      {scan?.repositories[0] ? (
        <Picker state={state} scan={scan} />
      ) : (
        <div class="content">
          <Failed state={state} />
          {scan && (
            <Empty
              title="There is no repository to read"
              text="Open a folder, or add a git URL on the Repositories tab."
            />
          )}
        </div>
      )}
    </>
  );
}
