import type { CodeLens } from 'vscode-languageserver';
import { remembered } from '../../language/project.ts';
import { lensOf } from '../../language/rules/lenses.ts';
import type { CallHistory, Trial } from '../../language/rules/recorded.ts';
import { type Rules, rulesOf } from '../../language/rules/written.ts';
import type { ConfigSubject } from '../../language/subject.ts';
import { realPath } from '../../workspace/real-path.ts';
import { rangesIn } from './wire.ts';

interface Offer {
  rules: Rules;
  root: string;
  superseded: AbortController;
  trial?: Promise<Trial>;
}

/** Listing lenses reads no log. The first that is resolved tries all of a file's rules at once. */
export class Lenses {
  private readonly offers = new Map<string, Offer>();
  private readonly histories = new Map<string, CallHistory>();

  async list(uri: string, subject: ConfigSubject, root: string): Promise<CodeLens[]> {
    const rules = await rulesOf(subject);
    this.forget(uri);
    if (!rules) return [];
    this.offers.set(uri, { rules, root, superseded: new AbortController() });
    const rangeOf = rangesIn(subject.text);
    return rules.written.map(({ range, label }, index) => ({
      range: rangeOf(range),
      data: { uri, index, label },
    }));
  }

  forget(uri: string): void {
    this.offers.get(uri)?.superseded.abort();
    this.offers.delete(uri);
  }

  private async tryRules({ rules, root: given, superseded }: Offer): Promise<Trial> {
    const { CallHistory } = await import('../../language/rules/recorded.ts');
    const root = await realPath(given);
    const history = remembered(this.histories, root, () => new CallHistory(root));
    return history.tryRules(rules, superseded.signal);
  }

  async resolve(lens: CodeLens): Promise<CodeLens> {
    const { uri, index, label } = lens.data;
    const offer = this.offers.get(uri);
    const written = offer?.rules.written[index];
    // The editor is about to ask for the lenses of the newer text.
    if (!offer || !written || written.label !== label)
      return { ...lens, command: { title: '…', command: '' } };
    offer.trial ??= this.tryRules(offer);
    const trial = await offer.trial;
    if (offer.superseded.signal.aborted) return this.resolve(lens);
    const { title, ...list } = lensOf(written, trial);
    return { ...lens, command: { title, command: 'oxagen.showRuleCalls', arguments: [list] } };
  }
}
