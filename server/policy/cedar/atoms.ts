// Cedar compares text, but a rule must hold however a command or a path is spelled. So each test
// of one is taken out of its policy, answered by the rule engine, and handed back in the context.
import { isRecord } from '../../core/text.ts';

export const RULE_SETS = ['matches', 'matchesAsWritten', 'uses'] as const;

export type Atom = {
  /** Its number in `context.holds`. */
  number: number;
  /** Its being true makes the policy forbid more, not less. */
  restricts: boolean;
} & (
  | { on: (typeof RULE_SETS)[number]; rule: string }
  /** `pieces` are the pattern's texts, with anything between them. */
  | { on: 'command' | 'path'; pieces: string[] }
);

type Test = Atom extends infer Each
  ? Each extends Atom
    ? Omit<Each, 'number' | 'restricts'>
    : never
  : never;
/** A node of Cedar's JSON form has one key, its operator. */
type Expression = { [operator: string]: Operands };
type Operands = Record<'left' | 'right' | 'arg', Expression> & {
  attr: string;
  pattern: ('Wildcard' | { Literal: string })[];
};

const CONTEXT = { Var: 'context' };

/** Such as `context.args.path`. */
function nameOf(node: Expression): string {
  return node['.'] ? `${nameOf(node['.'].left)}.${node['.'].attr}` : String(node.Var);
}

const textOf = ({ Value: value }: Expression): string[] =>
  typeof value === 'string' ? [value] : [];

/** The tests that a node is true for any of, and undefined if it is another kind of node. */
function testsIn(node: Expression): Test[] | undefined {
  const { like, '==': equals, contains, containsAny } = node;
  const { left, right } = like ?? equals ?? contains ?? containsAny ?? {};
  if (!left) return undefined;
  const argument = (side?: Expression) =>
    (['command', 'path'] as const).find((name) => side && nameOf(side) === `context.args.${name}`);
  const on = argument(left) ?? argument(right);
  if (like) {
    const pieces = [''];
    for (const part of like.pattern)
      pieces.push(part === 'Wildcard' ? '' : pieces.pop() + part.Literal);
    return on && [{ on, pieces }];
  }
  const set = RULE_SETS.find((name) => !equals && nameOf(left) === `context.${name}`);
  const other = (set || argument(left) ? right : left) as Expression;
  const members = (other.Set as unknown as Expression[] | undefined) ?? [other];
  const texts = members.flatMap(textOf);
  if (texts.length !== members.length) return undefined;
  return set
    ? texts.map((rule) => ({ on: set, rule }))
    : on && texts.map((text) => ({ on, pieces: [text] }));
}

export class AtomFinder {
  private count = 0;
  /** The names of the context that something other than an atom reads. */
  readonly read = new Set<string>();

  /** The condition with its atoms replaced. They are added to `found`. */
  replaced(node: unknown, restricts: boolean, found: Atom[]): unknown {
    if (Array.isArray(node)) return node.map((each) => this.replaced(each, restricts, found));
    if (!isRecord(node)) return node;
    const expression = node as Expression;
    const tests = testsIn(expression);
    if (tests) return this.standIn(expression, tests, restricts, found);
    if (expression['.']) this.read.add(nameOf(expression));
    return Object.fromEntries(
      Object.entries(node).map(([key, inner]) => [
        key,
        this.replaced(inner, key === '!' ? !restricts : restricts, found),
      ]),
    );
  }

  private standIn(original: Expression, tests: Test[], restricts: boolean, found: Atom[]): unknown {
    const atoms = tests.map((test) => ({ ...test, number: this.count++, restricts }));
    found.push(...atoms);
    const right = { Set: atoms.map(({ number }) => ({ Value: number })) };
    const holds = { containsAny: { left: { '.': { left: CONTEXT, attr: 'holds' } }, right } };
    if (!tests.some((test) => 'pieces' in test)) return holds;
    // The original still runs, so that an argument which isn't there is still an error.
    return { '&&': { left: { '||': { left: original, right: { Value: true } } }, right: holds } };
  }
}
