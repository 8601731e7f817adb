import { gitCommand, hasFlag, programOf, programs, readCommandLine } from './options.ts';

const DISK_TOOLS = programs(
  'mkfs mke2fs mkswap fdisk sfdisk cfdisk gdisk sgdisk parted wipefs blkdiscard cryptsetup diskutil diskpart',
);
const POWER_TOOLS = programs('shutdown reboot halt poweroff');

/** What a command would destroy that no checkpoint can bring back. */
export function destruction([word, ...args]: string[]): string | undefined {
  const program = programOf(word);
  if (DISK_TOOLS.has(program.split('.')[0] ?? '')) return 'can erase a disk';
  if (POWER_TOOLS.has(program)) return 'stops this machine';
  if (program !== 'git') return undefined;
  const { verb, rest } = gitCommand(args);
  const line = readCommandLine(rest);
  const rewrites = hasFlag(line, '-f --force --force-with-lease --mirror -d --delete --prune');
  if (verb === 'push' && (rewrites || line.operands.some((ref) => /^[+:]./.test(ref)))) {
    return 'overwrites or deletes history on a remote';
  }
  if (verb === 'clean' && hasFlag(line, '-x -X') && !hasFlag(line, '-n --dry-run'))
    return 'deletes ignored files';
  if (verb === 'stash' && line.operands[0] === 'clear') return 'deletes every stash';
  return undefined;
}
