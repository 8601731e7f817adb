// Cedar compares text, but a rule must hold however a command or a path is spelled. So each test
// of one is taken out of its policy, answered by the rule engine, and handed back in the context.
import type { Clause } from '@cedar-policy/cedar-wasm/web';
import { isRecord } from '../../core/text.ts';
import { inPlainLogic } from './plain-logic.ts';

export const RULE_SETS = ['matches', 'matchesAsWritten', 'uses'] as const;

type Test =
  | { on: (typeof RULE_SETS)[number]; rule: string }
  /** `pieces` are the pattern's texts, with anything between them. */
  | { on: 'command' | 'path'; pieces: string[] };

export type Atom = Test & {
  /** What stands for it in `context.holds`. */
  name: string;
  /** Its being true makes the policy forbid more, not less. */
  restricts: boolean;
};

/** A node of Cedar's JSON form has one key, its operator. */
interface Expression {
  Var?: string;
  Value?: unknown;
  Set?: Expression[];
  '.'?: { left: Expression; attr: string };
  has?: { left: Expression; attr: string | string[] };
  like?: { left: Expression; pattern: ('Wildcard' | { Literal: string })[] };
  '=='?: Pair;
  contains?: Pair;
  containsAny?: Pair;
}
type Pair = { left: Expression; right: Expression };

const HOLDS = { '.': { left: { Var: 'context' }, attr: 'holds' } };

/** Such as `context.args.path`. */
function nameOf(node: Expression): string {
  return node['.'] ? `${nameOf(node['.'].left)}.${node['.'].attr}` : String(node.Var);
}

const argumentIn = (node: Expression): 'command' | 'path' | undefined =>
  (['command', 'path'] as const).find((name) => nameOf(node) === `context.args.${name}`);

/** Undefined unless it is a literal text, or a set of them. */
function textsIn(node: Expression): string[] | undefined {
  const values = (node.Set ?? [node]).map(({ Value: value }) => value);
  return values.every((value) => typeof value === 'string') ? values : undefined;
}

/** The tests that a node is true for any of. Undefined if it is another kind of node. */
function testsIn({ like, '==': equals, contains, containsAny }: Expression): Test[] | undefined {
  if (like) {
    const pieces = [''];
    for (const part of like.pattern)
      pieces.push(part === 'Wildcard' ? '' : pieces.pop() + part.Literal);
    const on = argumentIn(like.left);
    return on && [{ on, pieces }];
  }
  const { left, right } = equals ?? contains ?? containsAny ?? {};
  if (!left || !right) return undefined;
  const set = RULE_SETS.find((name) => !equals && nameOf(left) === `context.${name}`);
  if (set) return textsIn(right)?.map((rule) => ({ on: set, rule }));
  const on = argumentIn(left) ?? argumentIn(right);
  return on && textsIn(argumentIn(left) ? right : left)?.map((text) => ({ on, pieces: [text] }));
}

export interface Conditions {
  /** With their atoms replaced. */
  clauses: Clause[];
  atoms: Atom[];
  /** The attributes that they read besides. */
  reads: Set<string>;
  /** The attributes that they ask after with `has`. */
  sought: Set<string>;
}

/** `key` is unique to the policy. */
export function takeApart(written: Clause[], key: string): Conditions {
  const atoms: Atom[] = [];
  const reads = new Set<string>();
  const sought = new Set<string>();

  function standIn(original: Expression, tests: Test[], restricts: boolean): unknown {
    const names = tests.map((test) => {
      const name = `${key} ${atoms.length}`;
      atoms.push({ ...test, name, restricts });
      return { Value: name };
    });
    const holds = { containsAny: { left: HOLDS, right: { Set: names } } };
    if (!tests.some((test) => 'pieces' in test)) return holds;
    // The original still runs, so that an argument which isn't there is still an error.
    return { '&&': { left: { '||': { left: original, right: { Value: true } } }, right: holds } };
  }

  function replaced(node: unknown, restricts: boolean): unknown {
    if (Array.isArray(node)) return node.map((each) => replaced(each, restricts));
    if (!isRecord(node)) return node;
    const tests = testsIn(node);
    if (tests) return standIn(node, tests, restricts);
    const { has } = node as Expression;
    if (has) {
      const name = [nameOf(has.left), has.attr].flat().join('.');
      // The sets are always there for a policy, though Cedar is never given them.
      if (RULE_SETS.some((set) => name === `context.${set}`)) return { Value: true };
      sought.add(name);
    }
    if (node['.']) reads.add(nameOf(node));
    return Object.fromEntries(
      Object.entries(node).map(([operator, inner]) => [
        operator,
        replaced(inner, operator === '!' ? !restricts : restricts),
      ]),
    );
  }

  const clauses = written.map(({ kind, body }) => ({
    kind,
    body: replaced(inPlainLogic(body), kind === 'when'),
  }));
  return { clauses: clauses as Clause[], atoms, reads, sought };
}
