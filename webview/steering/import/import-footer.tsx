import type { VNode } from 'preact';
import type { Scan } from '../../../server/protocol/import.ts';
import { Button } from '../../controls/button.tsx';
import { Icon } from '../../controls/icon.tsx';
import { Link } from '../controls/fields.tsx';
import { type State, update } from '../state.ts';
import { counted } from '../words.ts';
import { openSteeringPr } from './actions.ts';
import { requestOf, tallyOf } from './choices.ts';

function Meter({ added, alwaysOn }: { added: number; alwaysOn: Scan['alwaysOn'] }): VNode {
  const { used, budget } = alwaysOn;
  const adds = `Adds ${counted(added, 'token')} of always-on text`;
  if (budget === null) return <p>{adds}. The budget is off.</p>;
  const total = used + added;
  const isOver = total > budget;
  return (
    <div class={`budget ${isOver ? 'over' : ''}`}>
      <progress aria-label="Always-on budget" max={budget} value={Math.min(total, budget)} />
      <p>
        {adds}, which makes {total.toLocaleString('en')} of {budget.toLocaleString('en')}.
        {isOver && ' A run skips the records that don’t fit.'}
      </p>
    </div>
  );
}

function CleanupOption({ isOffered, isWanted }: { isOffered: boolean; isWanted: boolean }): VNode {
  if (!isOffered) {
    return (
      <p class="remark">
        <Icon name="info" /> No cleanup PR is offered. The steering repository has no remote, so
        teammates would lose the text.
      </p>
    );
  }
  return (
    <label class="inline-field">
      <input
        type="checkbox"
        checked={isWanted}
        onChange={({ currentTarget }) => update({ wantsCleanup: currentTarget.checked })}
      />
      After the merge, open a cleanup PR that removes the imported text from the repository
    </label>
  );
}

interface FooterProps {
  state: State;
  scan: Scan;
  onShowConflicts: () => void;
}

export function ImportFooter({ state, scan, onShowConflicts }: FooterProps): VNode {
  const { choices, wantsCleanup, task } = state;
  const { files, items, tokens, undecided } = tallyOf(scan, choices);
  const unlinked = scan.repositories.filter(({ isLinked }) => !isLinked);
  const linkAlone = (): unknown =>
    openSteeringPr({
      repositories: unlinked.map(({ source }) => ({ source, files: [] })),
      cleanup: false,
    });
  return (
    <footer class="stack">
      <Meter added={tokens} alwaysOn={scan.alwaysOn} />
      <CleanupOption isOffered={scan.offersCleanup} isWanted={wantsCleanup} />
      <div class="actions">
        <Button
          label="Open steering PR"
          disabled={undecided > 0 || task !== undefined}
          onPress={() => openSteeringPr(requestOf(scan, choices, wantsCleanup))}
        />
        {unlinked.length > 0 && <Button label="Skip import" secondary onPress={linkAlone} />}
        <span class="muted">
          {counted(items, 'item')} from {counted(files, 'file')}
        </span>
        {undecided > 0 && (
          <Link
            label={`${counted(undecided, 'conflict needs', 'conflicts need')} your choice`}
            onPress={onShowConflicts}
          />
        )}
      </div>
    </footer>
  );
}
