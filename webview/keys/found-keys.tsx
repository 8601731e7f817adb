import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { PROVIDERS } from '../../server/protocol/providers.ts';
import type { FoundKey } from '../../server/protocol/rpc.ts';
import { Icon } from '../controls/icon.tsx';
import { request } from '../extension-link.ts';

export function FoundKeys({ keys }: { keys: FoundKey[] }): VNode {
  return (
    <>
      {keys.map((found) => (
        <FoundKeyCard key={`${found.provider} ${found.source}`} found={found} />
      ))}
    </>
  );
}

function FoundKeyCard({ found: { provider, source, fromEditor } }: { found: FoundKey }): VNode {
  const [report, setReport] = useState<{ icon: string; text: string }>();

  const run = async (type: 'test-key' | 'share-key'): Promise<void> => {
    setReport({ icon: 'loading', text: type === 'test-key' ? 'Testing…' : 'Copying…' });
    const { problem, file } = await request({ type, provider });
    if (problem) setReport({ icon: 'error', text: `${problem.message} ${problem.hint}` });
    else setReport({ icon: 'check', text: file ? `Copied to ${file}` : 'The key works.' });
  };

  return (
    <div class="card found-key">
      <p class="card-title">
        <Icon name="key" />
        <span>{PROVIDERS[provider].label} key</span>
      </p>
      <p class="muted">From {source}</p>
      <div class="actions">
        <button type="button" class="link" onClick={() => run('test-key')}>
          Test
        </button>
        {fromEditor && (
          <button
            type="button"
            class="link"
            title="Saves the key in a file that only you can read, for the oxagen command"
            onClick={() => run('share-key')}
          >
            Copy for the terminal
          </button>
        )}
      </div>
      {report && (
        <p class="remark" role="status">
          <Icon name={report.icon} />
          <span>{report.text}</span>
        </p>
      )}
    </div>
  );
}
