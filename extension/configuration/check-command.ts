import type { CheckKind } from '../../server/protocol/rpc.ts';
import { input, notify, pick, pickFolder, succeeded } from '../dialogs.ts';
import type { ServerLink } from '../server-link.ts';

const CHECKS: { check: CheckKind; label: string }[] = [
  { check: 'bash', label: 'Run a command' },
  { check: 'read', label: 'Read a file' },
  { check: 'edit', label: 'Edit a file' },
  { check: 'write', label: 'Write a file' },
];

const VERDICTS = {
  allow: { level: 'info', text: 'Allowed.' },
  ask: { level: 'info', text: 'Needs approval.' },
  deny: { level: 'warning', text: 'Denied.' },
} as const;

export async function checkCommandOrPath(server: ServerLink): Promise<void> {
  const folder = await pickFolder();
  const { check: kind, label } = await pick('What would the agent do?', CHECKS);
  const subject = await input({
    title: label,
    prompt: 'It is only checked against the rules.',
    placeHolder: kind === 'bash' ? 'The command' : 'The path, from the folder',
  });
  const { decision } = succeeded(await server.request('oxagen/check', { folder, kind, subject }));
  if (!decision) return;
  const { verdict, reason, file, line } = decision;
  const { level, text } = VERDICTS[verdict];
  notify(
    level,
    `${text} ${reason}`,
    file ? { label: 'Go to the Rule', path: file, line } : undefined,
  );
}
