import { checkCall } from '../../server/runtime/access/check.ts';
import { loadRules } from '../../server/runtime/assemble.ts';
import { loadSetup } from '../../server/runtime/setup.ts';
import { cleanEnvironment, scratchFolder } from './project.ts';

/** Runs `work` in this process with a scratch home, which the server reads from the environment. */
export async function atHome(home, work) {
  const real = process.env.HOME;
  process.env.HOME = home;
  try {
    return await work();
  } finally {
    process.env.HOME = real;
  }
}

/** The gate of a scratch project. Calls are only judged; nothing is run. */
export async function gateOf(files, { homeFiles, folderTrusted = true, env } = {}) {
  const root = scratchFolder(files);
  const home = scratchFolder(homeFiles);
  const host = { root, env: cleanEnvironment(home, env), keys: {}, proxy: {}, folderTrusted };
  const setup = await atHome(home, () => loadSetup(host));
  const { policyFor } = await atHome(home, () => loadRules(setup));
  return {
    root,
    home,
    setup,
    read: (name) =>
      policyFor(() => 'ask').decide('read_file', [{ kind: 'read', path: `${root}/${name}` }]),
    check: (kind, subject, mode, agent) =>
      atHome(home, () => checkCall(setup, kind, subject, mode, agent)),
    decide: (tool, actions, mode) => policyFor(() => mode).decide(tool, actions),
    run: (command, mode = 'unattended') =>
      policyFor(() => mode).decide('bash', [{ kind: 'run', command }]),
  };
}

export const permissions = (lists) => ({ '.oxagen/settings.json': { permissions: lists } });

/** The commands that don't get the expected verdict, each with the one that it got. */
export async function exceptions(gate, expected, commands, mode) {
  const found = [];
  for (const command of commands) {
    const { verdict } = await gate.run(command, mode);
    if (verdict !== expected) found.push(`${verdict}: ${command}`);
  }
  return found;
}

export const lines = (text) =>
  text
    .trim()
    .split('\n')
    .map((line) => line.trim().replaceAll('⏎', '\n').replaceAll('´', '`'));
