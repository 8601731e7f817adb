/** Hundreds of rules look at one subject in a row, and each would work out the same thing. */
export function keepingLast<Input, Result>(
  compute: (input: Input) => Result,
): (input: Input) => Result {
  let last: { input: Input; result: Result } | undefined;
  return (input) => {
    if (last?.input !== input || !last) last = { input, result: compute(input) };
    return last.result;
  };
}
