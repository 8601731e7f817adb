import type { Approver } from '../../agent/executor.ts';
import { addToList, ownPlace } from '../../config/edit.ts';
import { messageOf } from '../../core/failure.ts';
import type { Log } from '../../core/log.ts';
import { splitRule } from '../../policy/rule.ts';

/** Keeps the rules of a "this conversation" or "always" answer. */
export function remembering(approve: Approver, log: Log, project: string): Approver {
  return async (request, signal) => {
    const answer = await approve(request, signal);
    if (!answer.allow || !answer.remember) return answer;
    const given = (answer.rules ?? request.rules ?? []).map((rule) => rule.trim()).filter(Boolean);
    const rules = given.filter((rule) => splitRule(rule));
    const notice = (text: string): void => log.append({ type: 'notice', text });
    for (const rule of given)
      if (!rules.includes(rule)) notice(`"${rule}" is not a rule, so it was not kept.`);
    if (rules.length > 0) log.append({ type: 'grant', rules });
    if (answer.remember === 'always') {
      try {
        for (const rule of rules)
          await addToList(ownPlace('local', project), ['permissions', 'allow'], rule);
      } catch (error) {
        notice(`The rule holds for this conversation, but could not be saved: ${messageOf(error)}`);
      }
    }
    return answer;
  };
}
