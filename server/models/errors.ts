// Turns whatever a provider threw into a cause, a next step, and whether to try again.
import { codeOf, Failure, messageOf } from '../core/failure.ts';
import type { Problem } from '../protocol/problem.ts';
import { chainOf, type ErrorReport, reportOf } from './error-report.ts';
import { NotStreamError, StallError } from './http.ts';
import type { Route } from './route.ts';

export class ModelFailure extends Failure {
  constructor(
    problem: Problem,
    /** How long the provider asked us to wait. */
    readonly retryAfterMs?: number,
    /** All that the provider sent, which can name a parameter that its message doesn't. */
    readonly complaint = '',
  ) {
    super(problem);
  }

  get isTransient(): boolean {
    return TRANSIENT.has(this.problem.code);
  }
}

/** The reply ended before the provider said that it was finished. */
export class CutError extends Error {}

const TRANSIENT = new Set(['rate-limit', 'provider-error', 'network', 'cut-stream', 'stalled']);
const BAD_KEY = /API[ _]key (not valid|expired|invalid)|invalid.{0,3}api.key/i;
const NO_CREDIT = /insufficient_quota|credit balance|insufficient[ _](funds|credits|balance)/i;
/** Anthropic's spending limits and Google's daily quotas. They look like rate limits, but last. */
const NO_QUOTA =
  /enforced_spend_limit|specified (workspace )?API usage limits|"quotaId":\s*"\w*PerDay/;
const OVER_WINDOW =
  /context[ _](length|window|size|limit)|maximum (number of tokens|prompt length|allowed input)|model token limit|reduce the length/i;
/** A wait, a queue or a tool's name can be too long as well, and a summary would cure none. */
const OVERSIZED =
  /(\b(prompt|input|messages?|conversation|content|context)\b.{0,60}|\b(request|body|entity|payload) (is )?)(?<!(took|takes?|taking) )too (long|large)/i;
/** One request is over a minute's allowance, so no wait would let it through. */
const OVER_ALLOWANCE = /^request too large/i;
/** Ollama and llama.cpp answer 500 to what a model can't do. */
const UNABLE = /(is not|does not) support|missing data required/i;
const NO_SUCH_MODEL =
  /model.{0,80}(not found|does not exist|not_found)|(invalid|unknown|valid) model/i;
const CERTIFICATE = /CERT|UNABLE_TO_VERIFY|ERR_TLS/;

type Diagnosis = [code: string, what: string, hint: string, remedy?: SimpleRemedy];
type SimpleRemedy = 'set-key' | 'pick-model' | 'retry' | 'new-conversation';

/** An error inside a stream may have no status, and then counts as the server's own. */
function diagnose(route: Route, { status = 500, said, whole }: ErrorReport): Diagnosis {
  const { label, slug, id } = route;
  if (status < 400) {
    return ['redirect', `${label} redirects elsewhere`, 'Set the endpoint to its final address.'];
  }
  if (status === 401 || (status === 400 && BAD_KEY.test(whole))) {
    const what = `${label} did not accept the key`;
    return route.api === 'compatible'
      ? ['bad-key', what, `Check the setting providers.${label}.apiKey.`]
      : ['bad-key', what, 'Check the key, or set a new one.', 'set-key'];
  }
  if (status === 402 || NO_CREDIT.test(whole)) {
    return ['no-credit', `The ${label} account has no credit`, 'Add credit there.', 'retry'];
  }
  if (NO_QUOTA.test(whole)) {
    const hint = 'Raise the limit there, wait until it is renewed, or choose another model.';
    return ['no-quota', `The ${label} account has used up its quota`, hint, 'pick-model'];
  }
  if (status === 403) {
    const hint = 'Check what the key may use, or choose another model.';
    return ['forbidden', `${label} refused access to ${slug}`, hint, 'pick-model'];
  }
  if (status === 407) {
    const hint = 'Put the user name and password in the proxy’s address.';
    return ['proxy', 'The proxy wants a sign-in', hint, 'retry'];
  }
  if (status === 404 || (status === 400 && NO_SUCH_MODEL.test(said))) {
    const hint = `Choose another model, or check the endpoint (${new URL(route.baseUrl).host}).`;
    return ['unknown-model', `${label} has no model ${id}`, hint, 'pick-model'];
  }
  const signsOfSize = status === 429 ? [OVER_ALLOWANCE] : [OVER_WINDOW, OVERSIZED];
  if (status === 413 || signsOfSize.some((sign) => sign.test(said))) {
    const hint = 'Start a new conversation, or choose a model with a larger context window.';
    return ['too-long', `The conversation is too long for ${slug}`, hint, 'new-conversation'];
  }
  if (status === 429) {
    const hint = 'Wait a little and try again, or choose another model.';
    return ['rate-limit', `${label} is limiting requests`, hint, 'retry'];
  }
  const isUnable = status === 500 && route.api === 'compatible' && UNABLE.test(said);
  if ((status >= 500 && !isUnable) || status === 408 || status === 409) {
    return ['provider-error', `${label} had an error`, 'Try again in a moment.', 'retry'];
  }
  if (route.onDevice)
    return ['rejected', `${slug} could not answer`, 'Try again, or choose another model.', 'retry'];
  const hint = 'Try another model, or check the endpoint’s address.';
  return ['rejected', `${label} rejected the request`, hint, 'pick-model'];
}

function refusal(route: Route, report: ErrorReport): Problem {
  const [code, what, hint, kind] = diagnose(route, report);
  const message = `${what} (${[report.status, report.said].filter(Boolean).join(': ')}).`;
  return { code, message, hint, remedy: kind && { kind } };
}

function breakdown(route: Route, report: ErrorReport): Problem {
  const { root, said } = report;
  const remedy = { kind: 'retry' } as const;
  const code = codeOf(root);
  const host = new URL(route.baseUrl).host;
  if (root instanceof StallError) {
    const hint = 'Try again. For a slow model, raise the stallTimeout setting.';
    return { code: 'stalled', message: `${route.label} stalled: ${root.message}.`, hint, remedy };
  }
  if (root instanceof NotStreamError) {
    const message = `${host} did not answer with a model’s stream, but with: ${root.message}`;
    const hint = 'Check the endpoint’s address. Most end in /v1.';
    return { code: 'not-a-model', message, hint, remedy };
  }
  const isCut = root instanceof CutError || /without a finish reason/.test(said);
  if (isCut || code === 'ECONNRESET' || code === 'EPIPE') {
    const message = `The reply from ${route.label} was cut off before its end.`;
    return { code: 'cut-stream', message, hint: 'Check the connection and try again.', remedy };
  }
  if (CERTIFICATE.test(String(code))) {
    const message = `The certificate of ${host} is not trusted (${messageOf(root)}).`;
    const hint =
      'If your network inspects traffic, set NODE_USE_SYSTEM_CA=1, or NODE_EXTRA_CA_CERTS to its certificate.';
    return { code: 'certificate', message, hint, remedy };
  }
  if (root instanceof Error && /^E[A-Z_]+$/.test(String(code))) {
    const message = `Could not reach ${route.label} at ${host} (${root.message || code}).`;
    const hint = 'Check the network, the proxy and the endpoint’s address, then try again.';
    return { code: 'network', message, hint, remedy };
  }
  const told = refusal(route, report);
  if (told.code !== 'provider-error') return told;
  const message = `${route.label} failed in the middle of a reply (${said}).`;
  return { code: 'provider-error', message, hint: 'Try again in a moment.', remedy };
}

export function modelFailure(error: unknown, route: Route): ModelFailure {
  const known = chainOf(error).find((link) => link instanceof Failure);
  if (known instanceof Failure) return new ModelFailure(known.problem);
  const report = reportOf(error);
  const { status, retryAfterMs, whole } = report;
  const problem = status ? refusal(route, report) : breakdown(route, report);
  return new ModelFailure(problem, retryAfterMs, whole);
}
