// What is wrong with a file of Cedar policies.
import type { PolicyJson } from '@cedar-policy/cedar-wasm/web';
import type { Finding } from '../../config/document.ts';
import { ACTIONS, ARGUMENTS } from '../../policy/cedar/actions.ts';
import { RULE_SETS } from '../../policy/cedar/atoms.ts';
import { actionsIn, type Flaw, flawOf, parseStatement } from '../../policy/cedar/compile.ts';
import { quote, type Statement, statementsIn } from '../../policy/cedar/text.ts';
import { cedar } from '../../policy/cedar/wasm.ts';

/** An MCP tool's action exists by being named. */
function schemaFor(json: PolicyJson): string {
  const actions = new Set([...Object.keys(ACTIONS), ...(actionsIn(json) ?? [])]);
  return `entity Agent { operator: String, runtime: String, harness: String };
    entity Target;
    action ${[...actions].map(quote).join()} appliesTo { principal: Agent, resource: Target, context: {
      args: { ${ARGUMENTS.map((name) => `${name}?: String`).join()} },
      approval: { granted: Bool }, harness_tool?: String, skill?: String,
      ${RULE_SETS.map((name) => `${name}: Set<String>`).join()} } };`;
}

const finding = (severity: Finding['severity'], { start, end, message }: Flaw): Finding => ({
  range: { start, end },
  severity,
  code: 'cedar',
  message,
});

function findingsOf(statement: Statement, ids: Set<string>): Finding[] {
  const parsed = parseStatement(statement);
  if ('flaw' in parsed) return [finding('error', parsed.flaw)];
  const { text, start, annotations } = statement;
  const whole = (message: string): Flaw => ({ start, end: start + text.length, message });
  if (parsed.json.effect === 'permit')
    return [finding('warning', whole('A permit has no effect: policies only narrow.'))];
  const id = annotations.get('id');
  if (id && ids.has(id)) return [finding('warning', whole(`The id "${id}" is used twice.`))];
  if (id) ids.add(id);
  const answer = cedar().validate({
    schema: schemaFor(parsed.json),
    policies: { staticPolicies: text },
  });
  const errors =
    answer.type === 'failure' ? answer.errors : answer.validationErrors.map(({ error }) => error);
  // Cedar repeats an error for each action.
  return errors.slice(0, 1).map((error) => finding('error', flawOf(statement, error)));
}

export async function cedarFindings(text: string): Promise<Finding[]> {
  const ids = new Set<string>();
  return statementsIn(text).flatMap((statement) => findingsOf(statement, ids));
}
