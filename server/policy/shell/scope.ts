import type { Environment } from '../../core/paths.ts';
import { HOLE } from '../act.ts';

/** The shell sets these itself. */
const SHELL_OWN =
  /^(\d+|[^\w]|_|BASH.*|S?RANDOM|SECONDS|LINENO|OLDPWD|PPID|E?UID|HOST.*|OSTYPE|REPLY|OPT.*|EPOCH.*|PIPESTATUS|SHELL|IFS)$/;
const MOST_FOLDERS = 8;

/** What is known at one point of a script. */
export class Scope {
  private variables = new Map<string, string>();
  /** Something ran that could have set any variable. */
  private isTainted = false;

  constructor(
    private readonly env: Environment,
    /** Every folder that the shell may be in. */
    public folders: string[],
  ) {}

  get cwd(): string {
    return this.folders.length === 1 ? (this.folders[0] ?? HOLE) : HOLE;
  }

  variable(name: string): string {
    if (/^[?$!#]$/.test(name)) return '0';
    // Another separator changes how every later word is split.
    if (this.variables.has('IFS')) return HOLE;
    const known = this.variables.get(name);
    if (known !== undefined) return known;
    if (name === 'PWD') return this.cwd;
    if (this.isTainted || SHELL_OWN.test(name)) return HOLE;
    return (Object.hasOwn(this.env, name) && this.env[name]) || '';
  }

  set(name: string, value: string): void {
    if (name === 'CDPATH') this.folders = [...this.folders, HOLE];
    this.variables.set(name, value);
  }

  isExported(name: string): boolean {
    return Object.hasOwn(this.env, name);
  }

  /** For a new shell, which may or may not have been handed what the script set. */
  keepExported(): void {
    for (const name of this.variables.keys()) this.variables.set(name, HOLE);
  }

  forgetAll(): void {
    this.variables.clear();
    this.isTainted = true;
  }

  copy(): Scope {
    const copy = new Scope(this.env, this.folders);
    copy.variables = new Map(this.variables);
    copy.isTainted = this.isTainted;
    return copy;
  }

  /** Takes in a branch that may or may not have run. Says whether that left less known. */
  join(branch: Scope): boolean {
    let changed = branch.isTainted && !this.isTainted;
    for (const name of new Set([...this.variables.keys(), ...branch.variables.keys()])) {
      const own = this.variable(name);
      if (own === HOLE || own === branch.variable(name)) continue;
      this.variables.set(name, HOLE);
      changed = true;
    }
    this.isTainted ||= branch.isTainted;
    const folders = [...new Set([...this.folders, ...branch.folders])];
    changed ||= folders.length > this.folders.length && !this.folders.includes(HOLE);
    this.folders =
      folders.length > MOST_FOLDERS ? [...folders.slice(0, MOST_FOLDERS), HOLE] : folders;
    return changed;
  }
}
