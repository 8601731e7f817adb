interface Answer<Outcome> {
  type: 'outcome';
  id: number;
  outcome: Outcome;
}

interface Link<Request, Outcome, Update> {
  request(request: Request): Promise<Outcome>;
  listen(onUpdate: (update: Update) => void): void;
}

/** A page's line to the extension: requests that are answered, and updates that come unasked. */
export function linkThrough<Request, Outcome, Update extends { type: string }>(vscode: {
  postMessage(message: unknown): void;
}): Link<Request, Outcome, Update> {
  const waiting = new Map<number, (outcome: Outcome) => void>();
  const isAnswer = (data: Update | Answer<Outcome>): data is Answer<Outcome> =>
    data.type === 'outcome';
  // A reloaded page must not mistake an answer to its predecessor for its own.
  let nextId = Date.now();
  return {
    request(request) {
      const id = nextId++;
      vscode.postMessage({ id, ...request });
      return new Promise((resolve) => waiting.set(id, resolve));
    },
    listen(onUpdate) {
      window.addEventListener('message', ({ data }: MessageEvent<Update | Answer<Outcome>>) => {
        if (!isAnswer(data)) return onUpdate(data);
        waiting.get(data.id)?.(data.outcome);
        waiting.delete(data.id);
      });
    },
  };
}
