// The daemon and the graphs in words, for their own verbs and for the activity report.
import { count, formatBytes } from '../../core/text.ts';
import type { DaemonStatus } from '../../protocol/daemon.ts';
import type { ReplicaStatistics } from '../../protocol/graph.ts';
import type { Activity } from './activity.ts';

export function daemonLines(status: DaemonStatus): string[] {
  if (status.state === 'stopped') return ['The daemon is not running.'];
  if (status.state === 'unresponsive')
    return [`The daemon (process ${status.pid}) doesn’t answer, so calls do without it.`];
  const { pid, version, calls, memoryBytes, isSameBuild, folders, work } = status;
  const facts = [`process ${pid}`, `version ${version}`, formatBytes(memoryBytes)];
  return [
    `The daemon is running: ${facts.join(', ')}, ${count(calls, 'call')} served.`,
    ...(isSameBuild ? [] : ['It is of another build, and unused. "daemon start" replaces it.']),
    ...folders.map((folder) => `Code graph: ${folder}`),
    ...work.map((description) => `At work: ${description}`),
  ];
}

function describeReplica(replica: ReplicaStatistics | undefined): string {
  if (!replica) return 'not pulled';
  const { nodes, edges, bytes, pulledAt, isPartial } = replica;
  const state = isPartial || !pulledAt ? 'the last pull did not finish' : `pulled ${pulledAt}`;
  const counts = `${count(nodes, 'entity', 'entities')}, ${count(edges, 'relationship')}`;
  return `${counts}; ${formatBytes(bytes)}; ${state}`;
}

export function graphLines(
  { files, symbols, commits, bytes }: NonNullable<Activity['graph']>,
  replica?: ReplicaStatistics,
): string[] {
  const counts = [count(files, 'file'), count(symbols, 'definition'), count(commits, 'commit')];
  return [
    bytes > 0
      ? `Code graph: ${counts.join(', ')}; ${formatBytes(bytes)}.`
      : 'Code graph: not built yet.',
    `Knowledge graph: ${describeReplica(replica)}.`,
  ];
}
