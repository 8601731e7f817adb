// The platform's two graph calls, with each answer checked before it is believed.
import * as z from 'zod/v4';
import { Failure, messageOf } from '../../core/failure.ts';
import { shorten } from '../../core/text.ts';

export const PAGE_SIZE = 500;
const LONGEST_ANSWER_MB = 64;
const HINTS: Record<number, string> = {
  401: 'Set a current token with "oxagen config token …", or in OXAGEN_API_TOKEN.',
  403: 'Check that the token is for this org and workspace.',
  404: 'Check the settings apiUrl, org and workspace.',
};

export interface Account {
  apiUrl: string;
  org: string;
  workspace: string;
}

const properties = z.record(z.string(), z.unknown()).nullish();
const id = z.string().min(1);

const PAGE = z.object({
  nodes: z.array(
    z.object({
      id,
      labels: z.array(z.string()).nullish(),
      displayName: z.string().nullish(),
      properties,
    }),
  ),
  edges: z.array(z.object({ id, sourceId: id, targetId: id, type: z.string() })).nullish(),
  hasMore: z.boolean(),
  cursor: z.string().nullish(),
  total: z.number().nullish(),
});
export type Page = z.infer<typeof PAGE>;

const MATCHES = z.object({
  results: z.array(
    z.object({
      nodeId: id,
      label: z.string().nullish(),
      displayName: z.string().nullish(),
      snippet: z.string().nullish(),
      score: z.number(),
    }),
  ),
});

export const unusableAnswer = (fault: string): Failure =>
  new Failure({
    code: 'remote',
    message: `The platform gave no usable answer: ${fault}`,
    hint: 'Check the connection and the setting apiUrl, and try again.',
  });

async function bodyOf({ body }: Response): Promise<string> {
  const chunks: Uint8Array[] = [];
  let bytes = 0;
  for await (const chunk of body ?? []) {
    bytes += chunk.length;
    if (bytes > LONGEST_ANSWER_MB * 2 ** 20)
      throw new Error(`it is longer than ${LONGEST_ANSWER_MB} MB`);
    chunks.push(chunk);
  }
  return new TextDecoder().decode(Buffer.concat(chunks));
}

export class Platform {
  constructor(
    readonly account: Account,
    private readonly token: string,
    private readonly send: typeof fetch,
    /** A server may repeat the token in its complaint. */
    private readonly mask: (text: string) => string,
  ) {}

  private async call<Answer>(
    path: string,
    request: object,
    shape: z.ZodType<Answer>,
    signal?: AbortSignal,
  ): Promise<Answer> {
    const { apiUrl, org, workspace } = this.account;
    const url = `${apiUrl}/v1/${encodeURIComponent(org)}/${encodeURIComponent(workspace)}/${path}`;
    const headers = {
      authorization: `Bearer ${this.token}`,
      'content-type': 'application/json',
      'user-agent': 'oxagen',
    };
    const { status, text } = await this.send(url, {
      method: 'POST',
      headers,
      body: JSON.stringify(request),
      signal,
    })
      .then(async (response) => ({ status: response.status, text: await bodyOf(response) }))
      .catch((error) => {
        const isCut = error.code === 'ECONNRESET';
        throw unusableAnswer(isCut ? 'the connection was cut.' : this.mask(`${messageOf(error)}.`));
      });
    const start = (): string => shorten(this.mask(text).trim(), 200).replace(/\s+/g, ' ');
    if (status >= 300) {
      throw new Failure({
        code: 'remote',
        message: `The platform refused (${status}): ${start() || 'it gave no reason.'}`,
        hint: HINTS[status] ?? 'Check the setting apiUrl, or try again later.',
      });
    }
    try {
      return shape.parse(JSON.parse(text));
    } catch (error) {
      const [issue] = error instanceof z.ZodError ? error.issues : [];
      throw unusableAnswer(
        issue
          ? `${issue.path.join('.') || 'the answer'} is missing or of the wrong type.`
          : `it is not JSON: ${start()}`,
      );
    }
  }

  page(
    request: { updatedAfter?: string; offset: number; limit: number },
    signal?: AbortSignal,
  ): Promise<Page> {
    return this.call('graph/export', { ...request, includeEdges: true }, PAGE, signal);
  }

  search(query: string, limit: number): Promise<z.infer<typeof MATCHES>> {
    return this.call('graph/search', { query, limit }, MATCHES);
  }
}
