import { createHash } from 'node:crypto';
import { realpathSync } from 'node:fs';
import { basename } from 'node:path';
import { writeFiles } from '../../support/project.ts';
import { host } from './host.ts';

const answer = (n) =>
  `Answer ${n} is **here**, with \`code\`:\n\n- one\n- two\n\n\`\`\`js\nconst n = ${n};\n\`\`\``;

function turn(n) {
  const callId = `call_${n}`;
  const reply = { type: 'reply', model: 'anthropic/claude-sonnet-4-5', finish: 'done', costUsd: 0 };
  const read = { type: 'call', callId, tool: 'read_file', input: { path: `file${n}.ts` } };
  return [
    { type: 'user', text: `Question ${n}?` },
    { type: 'turn', model: reply.model, mode: 'ask' },
    { type: 'context', source: `paste ${n}`, text: `The user attached paste ${n}:\nwords` },
    { ...reply, parts: [read, { ...read, callId: `${callId}_b` }] },
    { type: 'tool-result', callId, status: 'ok', text: `${'a line\n'.repeat(40)}needle-${n}-end` },
    { type: 'tool-result', callId: `${callId}_b`, status: 'ok', text: 'a line' },
    { ...reply, parts: [{ type: 'text', text: answer(n) }] },
    { type: 'end', status: 'complete' },
  ];
}

/** Stores a conversation as docs/storage.md describes. Each turn is two messages and two reads. */
export function storeLongConversation(folder, title, turns) {
  const root = realpathSync(folder);
  const digest = createHash('sha256').update(root).digest('hex').slice(0, 16);
  const header = { type: 'header', format: 1, id: 'long', workspace: root, title, time: 1 };
  const entries = Array.from({ length: turns }, (_, n) => turn(n))
    .flat()
    .map((entry, index) => ({ id: index + 1, time: 1, ...entry }));
  writeFiles(host.home, {
    [`.oxagen/workspaces/${basename(root)}-${digest}/conversations/long.jsonl`]: [
      header,
      ...entries,
    ]
      .map((record) => `${JSON.stringify(record)}\n`)
      .join(''),
  });
}
