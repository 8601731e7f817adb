// Whether a test forbids more or less is read from the `!`s above it. Cedar has other ways to
// negate, so those are first written with `!`. The meaning and the errors stay the same.
import { isRecord } from '../../core/text.ts';

type Node = Record<string, unknown>;

const not = (arg: unknown): Node => ({ '!': { arg } });
const both = (left: unknown, right: unknown): Node => ({ '&&': { left, right } });
const either = (left: unknown, right: unknown): Node => ({ '||': { left, right } });
const truthOf = (node: unknown): boolean | undefined =>
  isRecord(node) && typeof node.Value === 'boolean' ? node.Value : undefined;

/** `condition` is an expression in Cedar's JSON form, in a place that takes true or false. */
export function inPlainLogic(condition: unknown): unknown {
  const [[operator, operands] = []] = Object.entries(condition as Node);
  if (!isRecord(operands)) return condition;
  const { left, right } = operands;
  switch (operator) {
    case '!':
      return not(inPlainLogic(operands.arg));
    case '&&':
      return both(inPlainLogic(left), inPlainLogic(right));
    case '||':
      return either(inPlainLogic(left), inPlainLogic(right));
    case '!=':
      return not(inPlainLogic({ '==': operands }));
    case '==': {
      const truth = truthOf(left) ?? truthOf(right);
      if (truth === undefined) return condition;
      const other = inPlainLogic(truthOf(left) === undefined ? left : right);
      return truth ? other : not(other);
    }
    case 'if-then-else': {
      const test = inPlainLogic(operands.if);
      return either(
        both(test, inPlainLogic(operands.then)),
        both(not(test), inPlainLogic(operands.else)),
      );
    }
    default:
      return condition;
  }
}
