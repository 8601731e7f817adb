// Takes a script apart into every simple command that it could run, and every file that they name.

import { isAbsolute, join } from 'node:path';
import {
  type Assignment,
  type Command,
  forEachChild,
  parse,
  type Redirection,
  type SyntaxNode,
  type Word,
} from 'unbash';
import { displayPath, type Environment } from '../../core/paths.ts';
import { type ExecAct, HOLE, hasHole, OPEN_HOLE, piecesOf } from '../act.ts';
import type { Boundaries } from '../built-in.ts';
import { wordsOfPattern } from '../command-pattern.ts';
import { withinTime } from '../time-limit.ts';
import { type LocatedUse, locate } from './file-acts.ts';
import { fileUsesOf } from './file-uses.ts';
import { commandsIn, inlineCode } from './inline-code.ts';
import { foundBy, Listings, listingOf } from './listings.ts';
import { programOf, readCommandLine } from './options.ts';
import { asBash, equivalentOf } from './powershell.ts';
import { isHarmlessVariable, isReadOnly } from './read-only.ts';
import { Scope } from './scope.ts';
import { changeScope } from './scope-changes.ts';
import { expandParts, expandText, expandWord, type WordContext } from './words.ts';
import { findTests, launchesOf, SHELLS, TRANSPARENT } from './wrappers.ts';

/** Past these, the rest of a script counts as a command that can't be known. */
const MOST_COMMANDS = 2000;
const DEEPEST = 12;
const MOST_ROUNDS = 100;
/** In characters of expanded text, where each word and each piece of syntax counts for a few more. */
const MOST_WORK = 4_000_000;
const WORK_OF_A_STEP = 40;
const TIME_LIMIT_MS = 3000;
/** A long script, or a word with many choices, can stall a library before any work is counted. */
const MAY_STALL = /^.{2000}|(?:[*{][^\s*{]*){5}/s;

const UNKNOWN_COMMAND: ExecAct = {
  kind: 'exec',
  argv: [OPEN_HOLE],
  assignments: [],
  isHarmless: false,
  isAltered: false,
};
/** Stands for a hole in text that is parsed again. */
const UNKNOWN_VARIABLE = '$9';

class TooComplex extends Error {}

class ScriptReader {
  readonly commands: ExecAct[] = [];
  readonly uses: LocatedUse[] = [];
  private readonly functions = new Map<string, SyntaxNode>();
  private readonly listings = new Listings();
  /** What the latest command printed, if that is a known list of files. */
  private listed: string | undefined;
  private depth = 0;
  private visits = 0;
  private work = 0;

  constructor(private readonly bounds: Boundaries) {}

  script(text: string, scope: Scope, input?: string): void {
    this.nested(() => this.visit(parse(piecesOf(text).join(UNKNOWN_VARIABLE)), scope, input));
  }

  private spend(characters = 0): void {
    this.work += WORK_OF_A_STEP + characters;
    if (this.work > MOST_WORK) throw new TooComplex();
  }

  private expand(word: Word, scope: Scope): string[] {
    const words = expandWord(word, this.context(scope));
    for (const each of words) this.spend(each.length + scope.cwd.length);
    return words;
  }

  private nested(read: () => void): void {
    if (++this.depth > DEEPEST) throw new TooComplex();
    read();
    this.depth--;
  }

  /** `input` is what standard input holds: its text, a hole, or undefined for nothing. */
  private visit(node: SyntaxNode, scope: Scope, input?: string): void {
    this.spend();
    const children = (within: Scope): void =>
      forEachChild(node, (child) => this.visit(child, within, input));
    switch (node.type) {
      case 'Script':
        if (node.errors?.length) this.commands.push(UNKNOWN_COMMAND);
        children(scope);
        break;
      case 'Command':
        this.command(node, scope, input);
        break;
      case 'Statement':
        children(node.background ? scope.copy() : scope);
        break;
      case 'Subshell':
      case 'CommandExpansion':
      case 'ProcessSubstitution':
      case 'Coproc':
        children(scope.copy());
        break;
      case 'Pipeline':
        this.pipeline(node, scope, input);
        break;
      case 'AndOr':
        this.andOr(node, scope, input);
        break;
      case 'Redirected':
        this.visit(node.command, scope, this.redirects(node.redirects, scope) ?? input);
        break;
      case 'If':
      case 'Case':
      case 'Elif':
        forEachChild(node, (child) =>
          this.branch(scope, (branch) => this.visit(child, branch, input)),
        );
        break;
      case 'For':
        this.forLoop(node, scope, input);
        break;
      case 'Select':
      case 'While':
      case 'ArithmeticFor':
        if (node.type === 'Select') scope.set(node.name.value, HOLE);
        this.loop(scope, children);
        break;
      case 'Function':
        this.functions.set(node.name.value, node.body);
        this.visit(node.body, scope.copy(), OPEN_HOLE);
        break;
      case 'ArithmeticWord':
        // Arithmetic can assign to any name in it.
        if (/^[a-z_]\w*$/i.test(node.value)) scope.set(node.value, HOLE);
        children(scope);
        break;
      case 'ParameterExpansion':
        children(scope);
        if (node.operation?.type === 'Default' && node.operation.operator.endsWith('='))
          scope.set(node.parameter, HOLE);
        break;
      default:
        children(scope);
    }
  }

  private branch(scope: Scope, read: (branch: Scope) => void): boolean {
    const branch = scope.copy();
    read(branch);
    return scope.join(branch);
  }

  /** Reads a body again until one more round would teach nothing new. */
  private loop(scope: Scope, read: (round: Scope) => void): void {
    while (this.branch(scope, read));
  }

  private pipeline(
    { commands }: Extract<SyntaxNode, { type: 'Pipeline' }>,
    scope: Scope,
    first?: string,
  ): void {
    let input = first;
    for (const each of commands) {
      this.visit(each, commands.length > 1 ? scope.copy() : scope, input);
      input = (each.type === 'Command' && this.listed) || OPEN_HOLE;
    }
  }

  private andOr(node: Extract<SyntaxNode, { type: 'AndOr' }>, scope: Scope, input?: string): void {
    let chain = scope;
    for (const [index, each] of node.commands.entries()) {
      // After `&&` everything before has run. After `||`, only the first is sure to have.
      if (index === 1 || node.operators[index - 1] === '||') chain = scope.copy();
      this.visit(each, chain, input);
      if (index > 0) scope.join(chain);
    }
  }

  private forLoop(node: Extract<SyntaxNode, { type: 'For' }>, scope: Scope, input?: string): void {
    for (const word of node.wordlist ?? []) this.visit(word, scope);
    const values = node.wordlist?.flatMap((word) => this.expand(word, scope)) ?? [HOLE];
    for (const value of values.length > MOST_ROUNDS ? [HOLE] : values) {
      const round = (within: Scope): void => {
        within.set(node.name.value, piecesOf(value).join(HOLE));
        this.visit(node.body, within, input);
      };
      if (hasHole(value)) this.loop(scope, round);
      else this.branch(scope, round);
    }
  }

  private context(scope: Scope): WordContext {
    const output = (text: string): string => {
      const command = text.replace(/^(\$\(|`)\s*|\s*[)`]$/g, '');
      if (/^mktemp( -d)?$/.test(command)) return join(this.bounds.temps[0] ?? '/tmp', 'tmp.XXXXXX');
      if (command === 'git rev-parse --show-toplevel') return this.bounds.project;
      if (command === 'pwd') return scope.cwd;
      const isPlain = /^[\w\s'"*./-]+$/.test(command);
      return (isPlain && this.listings.remember(listingOf(wordsOfPattern(command)))) || HOLE;
    };
    const variable = (name: string): string => {
      const value = scope.variable(name);
      this.spend(value.length);
      return value;
    };
    return { variable, output, cwd: scope.cwd };
  }

  /** Returns the standard input that the redirects give, if they give one. */
  private redirects(redirects: readonly Redirection[], scope: Scope): string | undefined {
    let input: string | undefined;
    for (const redirect of redirects) {
      forEachChild(redirect, (child) => this.visit(child, scope));
      const context = this.context(scope);
      if (redirect.type === 'HereDoc') {
        input = redirect.body.parts
          ? expandParts(redirect.body.parts, context)
          : redirect.body.text;
      } else if (redirect.type === 'HereString') {
        input = redirect.target && expandText(redirect.target, context);
      } else if (redirect.target) {
        const { operator, target } = redirect;
        if (operator.startsWith('<')) input = OPEN_HOLE;
        if (operator.endsWith('&') && /^(\d+-?|-)$/.test(target.value)) continue;
        const kinds = (['read', 'write'] as const).filter((kind) =>
          operator.includes(kind === 'read' ? '<' : '>'),
        );
        for (const word of this.expand(target, scope)) {
          if (/^\/dev\/(tcp|udp)\//.test(word))
            this.commands.push({ ...UNKNOWN_COMMAND, argv: [word] });
          for (const cwd of scope.folders)
            this.uses.push(...kinds.map((kind) => ({ kind, word, cwd, isRedirect: true })));
        }
      }
    }
    return input;
  }

  private valueOf({ name, value, append, index }: Assignment, scope: Scope): string {
    if (value.type === 'ArrayValue' || index) return HOLE;
    return (append ? scope.variable(name) : '') + expandText(value, this.context(scope));
  }

  private command(node: Command, scope: Scope, piped?: string): void {
    const assignments = node.prefix.filter((item) => item.type === 'Assignment');
    const words = [...(node.name ? [node.name] : []), ...node.args];
    for (const item of [...assignments, ...words]) this.visit(item, scope);
    const input = this.redirects(node.redirects, scope) ?? piped;
    const argv = words.flatMap((word) =>
      word.type === 'Word' ? this.expand(word, scope) : `${word.name}=${this.valueOf(word, scope)}`,
    );
    const given = assignments.map((each) => `${each.name}=${this.valueOf(each, scope)}`);
    if (argv.length > 0) this.run(argv, given, scope, input);
    else this.assign(given, scope);
    const equivalent = this.bounds.isPowerShell && equivalentOf(programOf(argv[0]));
    if (!equivalent) return;
    // A rule can forbid it under that name too, but none has to allow both.
    const own = this.commands.length;
    this.run([equivalent, ...argv.slice(1)], given, scope, input);
    Object.assign(this.commands[own] ?? {}, { implied: true });
  }

  private assign(assignments: string[], scope: Scope): void {
    for (const assignment of assignments) {
      const name = assignment.slice(0, assignment.indexOf('='));
      // A variable that programs already see, such as PATH, changes what later commands do.
      const isSeen =
        /^(PATH|IFS|CDPATH|ENV|BASH.*|LD_.*|GIT_.*)$/.test(name) || scope.isExported(name);
      if (isSeen && !isHarmlessVariable(name))
        this.commands.push({ ...UNKNOWN_COMMAND, argv: ['export', assignment] });
      scope.set(name, assignment.slice(name.length + 1));
    }
  }

  private run(
    argv: string[],
    assignments: string[],
    scope: Scope,
    input?: string,
    wasAltered = false,
  ): void {
    if (++this.visits > MOST_COMMANDS) throw new TooComplex();
    this.spend(argv.length);
    const [name = '', ...args] = argv;
    const isAltered =
      wasAltered || assignments.some((each) => !isHarmlessVariable(each.split('=', 1)[0] ?? ''));
    const paths = args
      .filter((word) => word.includes('/') && !hasHole(word + scope.cwd))
      .map((word) => displayPath(this.bounds.workspace, locate(scope.cwd, word)))
      .filter((path) => !isAbsolute(path));
    const launches = launchesOf(argv, input ?? '');
    const isHarmless =
      !isAltered &&
      !scope.folders.some(hasHole) &&
      (launches.length > 0 ? TRANSPARENT.has(name) : isReadOnly(argv));
    this.commands.push({ kind: 'exec', argv, assignments, paths, isHarmless, isAltered });
    // python -m pip is pip.
    if (/^python[\d.]*$/.test(programOf(name)) && args[0] === '-m') {
      this.commands.push({ ...UNKNOWN_COMMAND, argv: args.slice(1), implied: true });
    }
    for (const line of commandsIn(inlineCode(argv, input))) {
      if (!line.some(hasHole))
        this.commands.push({ ...UNKNOWN_COMMAND, argv: line, implied: true });
    }
    if (this.runsOwnOutput(argv, scope)) this.commands.push(UNKNOWN_COMMAND);
    if (launches.length === 0 || name === 'find' || name === 'git') {
      if (name === 'find') this.listings.remember(foundBy(findTests(args)));
      const uses = fileUsesOf(argv, input).flatMap((use) => this.listings.spelledOut(use));
      for (const cwd of scope.folders) this.uses.push(...uses.map((use) => ({ ...use, cwd })));
    }

    for (const { runs, assignments: more = [], folder } of launches) {
      const inner = /^(eval|command|builtin)$/.test(name) ? scope : scope.copy();
      if (folder) inner.folders = scope.folders.map((cwd) => locate(cwd, folder));
      if (typeof runs !== 'string') {
        this.nested(() =>
          this.run(
            runs,
            [...assignments, ...more],
            inner,
            name === 'xargs' ? undefined : input,
            isAltered,
          ),
        );
        continue;
      }
      // Unknown text in a script can be a whole command of its own.
      if (hasHole(runs)) this.commands.push(UNKNOWN_COMMAND);
      if (inner !== scope) inner.keepExported();
      for (const each of assignments)
        inner.set(each.split('=', 1)[0] ?? '', each.replace(/^[^=]*=/, ''));
      this.script(runs, inner, input === runs ? undefined : input);
    }

    const body = this.functions.get(name);
    if (body) this.nested(() => this.branch(scope, (branch) => this.visit(body, branch, input)));
    changeScope(name, args, scope);
    // These only drop or reorder lines.
    const isFilter =
      /^(sort|uniq|head|tail|grep)$/.test(name) &&
      this.listings.has(input ?? '') &&
      !args.some((word) => /^-\w*[orlc]/.test(word));
    this.listed = isFilter ? input : this.listings.remember(listingOf(argv));
  }

  /** Whether a command runs a shell script that this very script wrote. */
  private runsOwnOutput([name = '', ...args]: string[], { cwd }: Scope): boolean {
    const isReader = SHELLS.has(programOf(name)) || name === 'source' || name === '.';
    const [script] = isReader ? readCommandLine(args).operands : name.includes('/') ? [name] : [];
    if (script === undefined) return false;
    return this.uses.some(
      (use) =>
        use.isRedirect && use.kind === 'write' && locate(use.cwd, use.word) === locate(cwd, script),
    );
  }
}

export function takeApart(command: string, bounds: Boundaries, env: Environment): ScriptReader {
  const { text, isUnsure } = bounds.isPowerShell
    ? asBash(command)
    : { text: command, isUnsure: false };
  const reader = new ScriptReader(bounds);
  if (isUnsure) reader.commands.push(UNKNOWN_COMMAND);
  const readAll = (): true => {
    reader.script(text, new Scope(env, [bounds.workspace]));
    return true;
  };
  try {
    if (!(MAY_STALL.test(text) ? withinTime(TIME_LIMIT_MS, readAll) : readAll()))
      throw new TooComplex();
  } catch (error) {
    if (!(error instanceof TooComplex || error instanceof RangeError)) throw error;
    reader.commands.push(UNKNOWN_COMMAND);
  }
  return reader;
}
