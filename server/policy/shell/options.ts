// Reads a command line the way most programs do.
import { OPEN_HOLE } from '../act.ts';

export interface CommandLine {
  /** Each as `-x` or `--name`, with its value if it has one. */
  options: [flag: string, value?: string][];
  operands: string[];
}

/** The program's own name, without its folder or Windows's ending. */
export function programOf(word = ''): string {
  const name = word
    .slice(Math.max(word.lastIndexOf('/'), word.lastIndexOf('\\')) + 1)
    .replace(/\.(exe|cmd|bat|com|ps1)$/i, '');
  // Elsewhere the disk usually ignores letter case, so RM runs rm.
  return process.platform === 'linux' ? name : name.toLowerCase();
}

/**
 * `valued` lists, with spaces between them, the flags that take a value. With `untilOperand` the
 * first operand ends the options, as it does for a program that starts another.
 */
export function readCommandLine(args: string[], valued = '', untilOperand = false): CommandLine {
  const takesValue = (flag: string): boolean => ` ${valued} `.includes(` ${flag} `);
  const options: CommandLine['options'] = [];
  const operands: string[] = [];
  for (let index = 0; index < args.length; index++) {
    const word = args[index] ?? '';
    if (word === '--') return { options, operands: operands.concat(args.slice(index + 1)) };
    if (!/^-./s.test(word) || word[1] === OPEN_HOLE) {
      if (untilOperand) return { options, operands: args.slice(index) };
      operands.push(word);
    } else if (word.startsWith('--')) {
      const [, flag = '', value] = /^([^=]*)(?:=(.*))?$/s.exec(word) ?? [];
      options.push([flag, value ?? (takesValue(flag) ? args[++index] : undefined)]);
    } else {
      for (let at = 1; at < word.length; at++) {
        const flag = `-${word[at]}`;
        options.push([flag, takesValue(flag) ? word.slice(at + 1) || args[++index] : undefined]);
        if (takesValue(flag)) break;
      }
    }
  }
  return { options, operands };
}

export const hasFlag = ({ options }: CommandLine, flags: string): boolean =>
  options.some(([flag]) => flags.split(' ').includes(flag));

export const valuesOf = ({ options }: CommandLine, flags: string): string[] =>
  options.flatMap(([flag, value]) =>
    flags.split(' ').includes(flag) && value !== undefined ? value : [],
  );

/** A table that a program's name can be looked up in, from lists of names with spaces between. */
export function byProgram<Value>(table: Record<string, Value>): Map<string, Value> {
  return new Map(
    Object.entries(table).flatMap(([names, value]) =>
      names.split(' ').map((name) => [name, value] as const),
    ),
  );
}

export const programs = (names: string): Set<string> => new Set(names.split(/\s+/));

/** The options that come before a subcommand and take a value. */
export const LEADING_VALUED = byProgram({
  git: '-C -c --git-dir --work-tree --namespace --config-env',
  'npm pnpm yarn bun':
    '-C -w -F --prefix --dir --cwd --filter --workspace --registry --tag --loglevel --userconfig',
  'docker podman': '-H -c -l --host --context --config --log-level',
  'kubectl helm':
    '-n -s --namespace --context --kube-context --kubeconfig --cluster --server --user',
  cargo: '-C -Z --config --color',
  gh: '-R --repo',
  aws: '--profile --region --output --endpoint-url',
  'make go': '-C -f',
});

/** A git command line, from its subcommand on. */
export function gitCommand(args: string[]): { leading: CommandLine; verb: string; rest: string[] } {
  const leading = readCommandLine(args, LEADING_VALUED.get('git'), true);
  const [verb = '', ...rest] = leading.operands;
  return { leading, verb, rest };
}
