import type { VNode } from 'preact';
import type { Proposal } from '../../server/protocol/steering.ts';
import { Button } from '../controls/button.tsx';
import { Disclosure } from '../controls/disclosure.tsx';
import { Icon } from '../controls/icon.tsx';
import { Literal } from '../text/literal.tsx';
import { attempt, close, merge } from './actions.ts';
import { ConfirmedLink, Link } from './controls/fields.tsx';
import { Paged } from './controls/paged.tsx';
import { counted } from './words.ts';

function ProposalRow({ proposal }: { proposal: Proposal }): VNode {
  const { branch, title, body, url, after } = proposal;
  const review = (): unknown => attempt('review-branch', { branch, title });
  return (
    <li>
      <div class="line">
        <Icon name="git-pull-request" />
        <span class="name">{title}</span>
        <div class="actions">
          {url && <Link label="Open on GitHub" onPress={() => attempt('open-link', { url })} />}
          <ConfirmedLink label="Close" subject={title} onPress={() => close(branch)} />
          <Button label="Review" secondary onPress={review} />
          {!after && <Button label="Merge" onPress={() => merge(branch)} />}
        </div>
      </div>
      <Disclosure class="detail indented" line={<span>{after ? `After ${after}` : branch}</span>}>
        <pre class="prose" tabIndex={0}>
          <Literal text={body} />
        </pre>
      </Disclosure>
    </li>
  );
}

export function Proposals({ proposals }: { proposals: Proposal[] }): VNode {
  const draw = (proposal: Proposal): VNode => (
    <ProposalRow key={proposal.branch} proposal={proposal} />
  );
  const later = proposals.filter(({ after }) => after);
  const laterLine = <span>{counted(later.length, 'later part')} of a large import</span>;
  return (
    <section class="stack" aria-label="Open steering PRs">
      <h2>Open steering PRs</h2>
      <Paged noun="steering PRs" rows={proposals.filter(({ after }) => !after)}>
        {draw}
      </Paged>
      {later.length > 0 && (
        <Disclosure class="detail" line={laterLine}>
          <Paged noun="later parts" rows={later}>
            {draw}
          </Paged>
        </Disclosure>
      )}
    </section>
  );
}
