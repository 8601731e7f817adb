export function percentile(values, share) {
  return values.toSorted((a, b) => a - b)[Math.floor((values.length - 1) * share)];
}

export const median = (values) => percentile(values, 0.5);

export const ms = (value) => `${value.toFixed(value < 20 ? 1 : 0)} ms`;

export const range = (count) => [...Array(count).keys()];

/** The time of each of `rounds` calls, in milliseconds. */
export async function timeEach(rounds, work) {
  const times = [];
  for (const round of range(rounds)) {
    const start = performance.now();
    await work(round);
    times.push(performance.now() - start);
  }
  return times;
}

/** The time between each answer of the model and the next request. */
export const gapsOf = (requests) =>
  requests.slice(1).map((request, index) => request.time - requests[index].answered);
