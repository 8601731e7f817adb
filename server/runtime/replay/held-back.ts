// Which calls a re-run judges but doesn't make, because their effects would not stay in the copy.
import { isInside } from '../../core/paths.ts';
import type { Action, Policy } from '../../core/policy.ts';
import type { RunParts } from '../assemble.ts';

/**
 * The sandbox stops whatever else would reach out, but then the step would differ for that reason
 * alone. A recorded process id may belong to anything by now.
 */
const OUTWARD = [
  ...['push', 'pull', 'fetch', 'clone', 'ls-remote', 'remote'].map((verb) => `git ${verb}`),
  ...['npm', 'pnpm', 'yarn', 'bun'].flatMap((program) =>
    ['install', 'i', 'ci', 'add', 'update', 'publish', 'view', 'audit'].map(
      (verb) => `${program} ${verb}`,
    ),
  ),
  ...['pip install', 'pip3 install', 'uv add', 'uv sync', 'uv pip', 'poetry add', 'poetry install'],
  ...['cargo add', 'cargo install', 'cargo publish', 'go get', 'bundle install', 'gem', 'twine'],
  ...['gh', 'glab', 'curl', 'wget', 'ssh', 'scp', 'sudo', 'apt', 'apt-get', 'brew', 'systemctl'],
  ...['docker', 'podman', 'kubectl', 'helm', 'terraform', 'aws', 'gcloud', 'az'],
  ...['psql', 'mysql', 'redis-cli', 'mongosh', 'kill', 'pkill', 'killall'],
];

export function holdingBack(parts: RunParts): (actions: Action[]) => Promise<boolean> {
  const { book, policy, sandbox } = parts;
  const sources = OUTWARD.map((start) => book.single(`Bash(${start} *)`));
  const outward: Policy = book.policy(
    () => sources,
    () => 'bypass',
  );

  async function isHeldBack(action: Action): Promise<boolean> {
    switch (action.kind) {
      case 'mcp':
      case 'fetch':
      case 'memory':
        return true;
      case 'read':
      case 'write':
        return !isInside(book.bounds.project, action.path);
      case 'run':
        if ((await outward.decide('bash', [action])).verdict !== 'allow') return true;
        return !sandbox.startsWith('on') && !(await policy.onlyReads(action.command));
      default:
        return false;
    }
  }
  return async (actions) => (await Promise.all(actions.map(isHeldBack))).includes(true);
}
