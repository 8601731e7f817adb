import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { gitIn, importWorld } from './importing.ts';
import { jsonLines } from './oxagen.ts';
import { scratchFolder } from './project.ts';

export { edit, write } from './replies.ts';

export const DONE = { text: 'Done.' };

/** Each agent plays the steps under the start of its first message, from wherever it has got to. */
export function byProgress(scripts) {
  const next = (request) => {
    const { messages } = request.body;
    const key = Object.keys(scripts).find((start) =>
      `${messages[0].content[0].text}\n`.startsWith(start),
    );
    const step = scripts[key]?.[messages.filter(({ role }) => role === 'assistant').length] ?? DONE;
    return typeof step === 'function' ? step(request) : step;
  };
  return Array(5000).fill(next);
}

/** `tasks` maps each id to its steps, or to `{ steps, dependsOn }`. Its prompt is `Task <id>`. */
export async function fleetWorld(files, tasks, { scripts, ...options } = {}) {
  const entries = Object.entries(tasks);
  const own = entries.map(([id, task]) => [`Task ${id}\n`, task.steps ?? task]);
  const place = await importWorld(files, {
    ...options,
    steps: byProgress({ ...Object.fromEntries(own), ...scripts }),
  });
  const plan = entries.map(([id, { dependsOn }]) => ({ id, prompt: `Task ${id}`, dependsOn }));
  const file = join(scratchFolder({ 'plan.json': plan }), 'plan.json');
  const git = (...args) => gitIn(place.root, ...args);
  const worktrees = join(place.home, '.local/share/oxagen/worktrees');
  return {
    ...place,
    git,
    agents: ['agents', '--tasks', file],
    async fleet(...args) {
      const { code, stdout, stderr } = await place.run([
        'agents',
        '--tasks',
        file,
        '--json',
        ...args,
      ]);
      return { code, stderr, result: jsonLines(stdout).at(-1) };
    },
    latest: async () => (await place.json('fleet', 'ls'))[0],
    branches: () =>
      git('branch', '--list', '--format=%(refname:short)', 'oxagen/*').split('\n').filter(Boolean),
    worktrees: () => [
      ...(existsSync(worktrees) ? readdirSync(worktrees) : []),
      ...git('worktree', 'list').split('\n').slice(1),
    ],
  };
}

export const statuses = ({ tasks }) =>
  Object.fromEntries(tasks.map(({ id, status }) => [id, status]));
