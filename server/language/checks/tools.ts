// Tool names and the form of rules: what each can show by itself.
import type { Finding, KeyPath } from '../../config/document.ts';
import { likeliest } from '../../config/schema-check.ts';
import { splitRule } from '../../policy/rule.ts';
import { RULE_NAMES, TOOL_NAMES, toolStanding } from '../../policy/tool-names.ts';
import { information, suggesting, warning } from '../finding.ts';
import { narrowed } from '../members.ts';
import type { Reference } from '../references.ts';
import type { ConfigSubject } from '../subject.ts';

/** A run stops rather than drop one of these. */
function isRestriction({ kind, path }: Reference): boolean {
  const list: KeyPath[number] | undefined = path.findLast((key) => typeof key === 'string');
  return kind === 'rule'
    ? list === 'deny' || list === 'ask' || list === 'disallowedTools'
    : list === 'guard-tool';
}

/** `Bash(rm *` lacks its bracket, and `git push` or `Bash: git push` are meant as commands. */
function likelyRule(text: string): string | undefined {
  const [, tool = '', rest = ''] = /^(\w+)[\s:(]+(.*?)\)?$/.exec(text.trim()) ?? [];
  if (!rest || /["'\\\n\t]/.test(text)) return undefined;
  return toolStanding(tool) === 'ours' ? `${tool}(${rest})` : `Bash(${text.trim()})`;
}

function notARule(reference: Reference): Finding {
  const { name, range } = reference;
  const stopsRun = isRestriction(reference);
  const consequence = stopsRun ? 'No run starts until it is fixed.' : 'It has no effect.';
  const message = `"${name}" is not a rule: write Tool or Tool(pattern). ${consequence}`;
  const finding = suggesting(warning('not-a-rule', range, message), likelyRule(name));
  return stopsRun ? { ...finding, severity: 'error' } : finding;
}

export function checkTool({ file }: ConfigSubject, reference: Reference): Finding | undefined {
  const { tool, pattern } = splitRule(reference.name) ?? {};
  if (tool === undefined) return notARule(reference);
  const range = narrowed(file.text, reference.range, tool);
  const standing = toolStanding(tool);
  if (standing === 'unknown') {
    const likely = likeliest(tool, [...RULE_NAMES, ...Object.keys(TOOL_NAMES)]);
    const message = `There is no tool named "${tool}", so this has no effect.`;
    return suggesting(warning('unknown-tool', range, message), likely);
  }
  if (reference.kind !== 'rule') return undefined;
  if (standing === 'foreign') {
    return information(
      'no-effect',
      range,
      `Oxagen has no ${tool} tool, so this has no effect here.`,
    );
  }
  if (file.place.dialect === 'claude' && pattern && /^(Write|Glob|MultiEdit)$/.test(tool)) {
    const message = `Oxagen applies this rule, but Claude Code ignores a path after ${tool}.`;
    return suggesting(
      information('ignored-by-owner', range, message),
      tool === 'Glob' ? 'Read' : 'Edit',
    );
  }
  return undefined;
}
