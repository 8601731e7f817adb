import { count } from '../../core/text.ts';
import type { FleetState, TaskState } from '../../protocol/fleet.ts';
import { resultBranch } from './repository.ts';

function taskLines({ id, status, branch, report }: TaskState): string {
  const head = `- **${id}**: ${status}${branch ? `, on the branch \`${branch}\`` : ''}`;
  return report ? `${head}\n\n${report.replace(/^(?=.)/gm, '  ')}\n` : head;
}

/** Markdown. It names every branch that still holds work. */
export function reportOf(state: FleetState): string {
  const { id, only, status, result, base, applied = base, unapplied = [] } = state;
  const tasks = state.tasks.filter((task) => only === undefined || task.id === only);
  const done = tasks.filter((task) => task.status === 'done').length;
  const branch = `\`${resultBranch(state)}\``;
  return [
    `Fleet ${id}: ${done} of ${count(tasks.length, 'task')} done.`,
    tasks.map(taskLines).join('\n').trimEnd(),
    unapplied.length > 0 &&
      `These files were left as you have them, because the fleet's change didn't fit: ${unapplied.join(', ')}. Its version is on ${branch}.`,
    unapplied.length === 0 &&
      result !== applied &&
      `Your files are unchanged. What is merged so far is on ${branch}.`,
    status !== 'complete' && `To go on: \`/fleet resume ${id}\`, or \`oxagen fleet resume ${id}\`.`,
  ]
    .filter(Boolean)
    .join('\n\n');
}
