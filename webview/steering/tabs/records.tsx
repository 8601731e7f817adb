import type { VNode } from 'preact';
import type { ListedRecord } from '../../../server/protocol/steering-requests.ts';
import { Button } from '../../controls/button.tsx';
import { Literal } from '../../text/literal.tsx';
import { attempt, propose } from '../actions.ts';
import { Empty, Link } from '../controls/fields.tsx';
import { Filtered } from '../controls/paged.tsx';
import { enterImport } from '../import/actions.ts';
import { scopeName } from '../words.ts';

function factsOf({ kind, load, repos, appliesTo, source }: ListedRecord): string[] {
  const paths = appliesTo.length > 0 ? [appliesTo.join(', ')] : [];
  return [kind, `load: ${load}`, scopeName(repos), ...paths, ...(source ? [`from ${source}`] : [])];
}

const textsOf = (record: ListedRecord): string[] => [
  record.label,
  record.text,
  record.force,
  ...factsOf(record),
];

function RecordRow({ record }: { record: ListedRecord }): VNode {
  const { path, label, text, force } = record;
  const archive = (): unknown => propose('oxagen/steering/archive', { path });
  return (
    <li class="line">
      <span class={`tag force ${force}`}>{force}</span>
      <div class="body">
        <p class="statement">
          <Literal text={text} />
        </p>
        <p class="facts">{factsOf(record).join(' · ')}</p>
      </div>
      <div class="actions">
        <Link label="Open" subject={label} onPress={() => attempt('show-published', { path })} />
        <Link label="Archive" subject={label} onPress={archive} />
      </div>
    </li>
  );
}

export function RecordsTab({ records }: { records: ListedRecord[] }): VNode {
  if (records.length === 0) {
    return (
      <Empty
        title="No records yet"
        text="A record is one rule or fact that agents receive. Import makes them from CLAUDE.md, AGENTS.md, Cursor rules and more."
      >
        <Button label="Import" onPress={() => enterImport({})} />
      </Empty>
    );
  }
  return (
    <Filtered noun="records" rows={records} textsOf={textsOf}>
      {(record) => <RecordRow key={record.path} record={record} />}
    </Filtered>
  );
}
