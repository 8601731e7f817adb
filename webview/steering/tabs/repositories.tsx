import type { VNode } from 'preact';
import type { LinkedRepository } from '../../../server/protocol/import.ts';
import { Button } from '../../controls/button.tsx';
import { Disclosure } from '../../controls/disclosure.tsx';
import { Icon } from '../../controls/icon.tsx';
import { attempt, cleanUp } from '../actions.ts';
import { Empty } from '../controls/fields.tsx';
import { Filtered, Paged } from '../controls/paged.tsx';
import { Task } from '../feedback.tsx';
import { enterImport } from '../import/actions.ts';
import { counted, repositoryName } from '../words.ts';

async function addRepository(): Promise<void> {
  const { location } = (await attempt('pick-repository', {})) ?? {};
  if (location) await enterImport({ sources: [{ location }] });
}

const textsOf = ({ id }: LinkedRepository): string[] => [id];

function Standing({ repository }: { repository: LinkedRepository }): VNode {
  const { isLinked, changed, problem } = repository;
  if (problem) return <p class="form-fault">{problem}</p>;
  if (!isLinked) return <p class="facts">Not linked</p>;
  if (changed.length === 0) return <p class="facts">Linked. No file changed since the import.</p>;
  const line = <span>{counted(changed.length, 'file')} changed since the import</span>;
  return (
    <Disclosure class="detail" line={line}>
      <Paged noun="changed files" rows={changed}>
        {(path) => (
          <li key={path} class="brief">
            <code>{path}</code>
          </li>
        )}
      </Paged>
    </Disclosure>
  );
}

function RepositoryRow({ repository }: { repository: LinkedRepository }): VNode {
  const { id, location, isLinked, changed, canCleanUp } = repository;
  const enter = (): unknown => enterImport({ sources: [{ location }], isReview: isLinked });
  return (
    <li class="line">
      <Icon name="repo" />
      <div class="body">
        <p class="name">{repositoryName(id)}</p>
        <Standing repository={repository} />
      </div>
      <div class="actions">
        {canCleanUp && <Button label="Clean up" secondary onPress={() => cleanUp(location)} />}
        {isLinked && changed.length > 0 && <Button label="Review files" onPress={enter} />}
        {!isLinked && <Button label="Link" secondary onPress={enter} />}
      </div>
    </li>
  );
}

export function RepositoriesTab({ repositories }: { repositories?: LinkedRepository[] }): VNode {
  if (!repositories) return <Task task="Reading the repositories" />;
  const add = <Button label="Add Oxagen" onPress={addRepository} />;
  if (repositories.length === 0) {
    return (
      <Empty
        title="No repository is linked"
        text="Link a folder or a git URL to import its agent configuration."
      >
        {add}
      </Empty>
    );
  }
  return (
    <Filtered noun="repositories" rows={repositories} textsOf={textsOf} actions={add}>
      {(repository) => <RepositoryRow key={repository.location} repository={repository} />}
    </Filtered>
  );
}
