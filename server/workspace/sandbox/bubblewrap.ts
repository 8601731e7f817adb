import { type Environment, isInside } from '../../core/paths.ts';
import { statusOf } from '../look-up.ts';
import { type Access, type Confinement, programsNamed } from './confinement.ts';
import type { Gateway } from './gateway.ts';
import { PrivateNetwork } from './private-network.ts';
import { gitFilterVariables, gitOverlays, standInFor } from './stand-ins.ts';

// Process ids stay the machine's, so that a later command can end what an earlier one started.
// The user namespace is what keeps a command out of other processes' memory and variables.
const BASE = ['--unshare-user', '--cap-drop', 'ALL', '--ro-bind', '/', '/', '--dev', '/dev'];

function mountsFor(access: Access): { args: string[]; hasOverlays: boolean } {
  const mounts: [path: string, args: string[]][] = [];
  const seals: string[] = [];
  const hiddenFiles: string[] = [];
  const hiddenFolders: string[] = [];
  for (const [path, kind] of access) {
    if (kind !== 'hidden') {
      const writable = isInside('/dev', path) ? '--dev-bind-try' : '--bind-try';
      mounts.push([path, [kind === 'writable' ? writable : '--ro-bind-try', path, path]]);
      continue;
    }
    const status = statusOf(path);
    if (status?.isDirectory()) {
      // Git would take the files of an empty folder for deleted, but skips one that it can't enter.
      const leadsOn = [...access.keys()].some((other) => other.startsWith(`${path}/`));
      mounts.push([path, ['--perms', leadsOn ? '0111' : '0000', '--tmpfs', path]]);
      seals.push('--remount-ro', path);
      hiddenFolders.push(path);
    } else if (status) {
      mounts.push([path, ['--ro-bind', status.isFile() ? standInFor(status) : '/dev/null', path]]);
      if (status.isFile()) hiddenFiles.push(path);
    }
  }
  const overlays = gitOverlays(hiddenFiles, hiddenFolders).filter(([info]) =>
    [...access].every(([path, kind]) => kind !== 'hidden' || !isInside(path, info)),
  );
  for (const [info, copy] of overlays) mounts.push([info, ['--ro-bind', copy, info]]);
  const outerFirst = mounts.sort(([a], [b]) => a.length - b.length);
  return {
    args: [...outerFirst.flatMap(([, args]) => args), ...seals],
    hasOverlays: overlays.length > 0,
  };
}

export async function bubblewrap(
  workspace: string,
  env: Environment,
  gateway: Gateway,
): Promise<Confinement> {
  function find(name: string, packageName: string): string {
    const program = programsNamed(name, { PATH: `${env.PATH}:/usr/bin` }).find(
      // These run unconfined, so a project can't bring its own.
      (path) => path.startsWith('/usr/') || !isInside(workspace, path),
    );
    if (!program) throw new Error(`${packageName} is not installed`);
    return program;
  }
  const bwrap = find('bwrap', 'bubblewrap');
  const network = await PrivateNetwork.create(bwrap, find('nsenter', 'util-linux'), gateway);
  return {
    name: 'bubblewrap',
    connect: () => network.connect(),
    async launch(access, env) {
      const { args, hasOverlays } = mountsFor(access);
      return {
        prefix: [...network.entry, bwrap, ...BASE, ...args, '--chdir', workspace, '--'],
        env: {
          // Root can't give files away here, which tar would try.
          ...(process.getuid?.() === 0 && { TAR_OPTIONS: '--no-same-owner' }),
          ...env,
          ...(hasOverlays && gitFilterVariables(env)),
        },
      };
    },
  };
}
