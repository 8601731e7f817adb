// The requests that a server is working on: their time limit, their progress and their questions.
import {
  type ElicitRequestParams,
  type ElicitResult,
  type Progress,
  type RequestOptions,
  UrlElicitationRequiredError,
} from '@modelcontextprotocol/client';
import { LONGEST_TIMER_MS } from '../core/duration.ts';
import type { CallContext } from '../core/tool.ts';
import type { Form } from '../protocol/form.ts';
import { formOf, resultOfAnswer } from './form.ts';

interface OpenRequest {
  context: Partial<CallContext>;
  timer: NodeJS.Timeout;
  ended: Promise<unknown>;
}

function describeProgress({ progress, total, message }: Progress): string {
  const amount = total ? `${Math.round((100 * progress) / total)}%` : String(progress);
  return message ? `${message} (${amount})` : amount;
}

export class Requests {
  private readonly open = new Set<OpenRequest>();
  private forms: Promise<unknown> = Promise.resolve();
  private isAsking = false;

  constructor(
    private readonly server: string,
    private readonly timeoutMs: number,
  ) {}

  /** Cancels the request when its signal aborts, or when the server has been silent too long. */
  async run<Result>(
    context: Partial<CallContext>,
    send: (options: RequestOptions) => Promise<Result>,
  ): Promise<Result> {
    const { signal, onOutput } = context;
    signal?.throwIfAborted();
    const controller = new AbortController();
    const cancel = (): void => controller.abort('The user stopped the turn.');
    signal?.addEventListener('abort', cancel);
    const silence = `It sent nothing for ${this.timeoutMs / 1000} s, so the request was cancelled.`;
    const timer = setTimeout(
      () => this.isAsking || controller.abort(silence),
      Math.min(this.timeoutMs, LONGEST_TIMER_MS),
    );
    const options: RequestOptions = {
      signal: controller.signal,
      // The SDK's own limit can't be paused, so it is put as far off as a timer allows.
      timeout: LONGEST_TIMER_MS,
      onprogress: (progress) => {
        timer.refresh();
        // Output would take the place of the form.
        if (!this.isAsking) onOutput?.(describeProgress(progress));
      },
    };
    const result = send(options).catch(async (error) => {
      // Such a refusal means that nothing was done, and that a visit to its pages will lift it.
      if (!(error instanceof UrlElicitationRequiredError)) throw error;
      for (const page of error.elicitations) {
        const { action } = await this.elicit(page);
        if (action !== 'accept')
          throw new Error(
            `It needs the user to visit a web page, which they didn’t: ${page.message}`,
          );
      }
      return send(options);
    });
    const request = { context, timer, ended: Promise.allSettled([result]) };
    this.open.add(request);
    try {
      return await result;
    } finally {
      this.open.delete(request);
      clearTimeout(timer);
      signal?.removeEventListener('abort', cancel);
    }
  }

  /** Forms are shown one at a time. Waiting for a person counts towards no time limit. */
  async elicit(params: ElicitRequestParams): Promise<ElicitResult> {
    const form = formOf(this.server, params);
    if (!form) return { action: 'decline' };
    const answered = this.forms.then(async () => {
      this.isAsking = true;
      try {
        return await this.ask(form);
      } finally {
        this.isAsking = false;
        for (const { timer } of this.open) timer.refresh();
      }
    });
    this.forms = answered.catch(() => {});
    return answered;
  }

  /** A server doesn't say which call a form is for, so it moves on when its call ends first. */
  private async ask(form: Form): Promise<ElicitResult> {
    for (const request of [...this.open].reverse()) {
      const { fillIn, onOutput, signal } = request.context;
      if (!fillIn || !this.open.has(request)) continue;
      const answer = await Promise.race([fillIn(form), request.ended.then(() => 'ended' as const)]);
      if (signal?.aborted) return { action: 'cancel' };
      if (answer === 'ended') continue;
      if (answer) onOutput?.('');
      return resultOfAnswer(form, answer);
    }
    return { action: 'decline' };
  }
}
