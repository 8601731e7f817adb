import type { Finding } from '../config/document.ts';
import { checkAgent, checkShadowing } from './checks/definitions.ts';
import { checkFiles, checkInstructions } from './checks/files.ts';
import { checkFallbacks, checkModel } from './checks/models.ts';
import { checkNeoismRoot } from './checks/neoism-root.ts';
import { checkPrivacy } from './checks/privacy.ts';
import { checkTool } from './checks/tools.ts';
import { checkForeignValues, checkVariables } from './checks/values.ts';
import { information, type LanguageFinding } from './finding.ts';
import { startsWith } from './members.ts';
import type { Reference } from './references.ts';
import type { ConfigSubject, Subject } from './subject.ts';

type Outcome = Finding | Finding[] | undefined;

function checkReference(subject: ConfigSubject, reference: Reference): Outcome | Promise<Outcome> {
  const { kind, name } = reference;
  if (kind === 'script') return checkFiles(subject, reference);
  if (kind === 'tool' || kind === 'rule')
    return /^\$?\{/.test(name) ? undefined : checkTool(subject, reference);
  // What a variable holds differs from one machine to the next.
  if (/\$\{|\{env:/.test(name)) return undefined;
  if (kind === 'model') return checkModel(subject, reference);
  return kind === 'agent' ? checkAgent(subject, reference) : checkFiles(subject, reference);
}

/** Most definitions have none, and are spared loading the rule engine. */
export const mayHaveRules = ({ members }: ConfigSubject): boolean =>
  members.some(
    ({ path, schema }) =>
      schema.suggests === 'rule' || /^(permission$|guard-)/.test(String(path.at(-1))),
  );

/** Of Claude Code's user settings only the deny rules are read. */
function readPartOf(subject: ConfigSubject): ConfigSubject {
  const { dialect, scope } = subject.file.place;
  if (dialect !== 'claude' || scope !== 'user') return subject;
  const isRead = ({ path }: Pick<Reference, 'path'>): boolean =>
    startsWith(path, ['permissions', 'deny']);
  const { file, members, references } = subject;
  const unread = members
    .filter(({ path }) => path.length === (path[0] === 'permissions' ? 2 : 1))
    .filter((member) => !isRead(member) && member.path[0] !== '$schema')
    .map(({ path }) => {
      const message = `"${path.join('.')}" is left to Claude Code. Oxagen reads only this file's deny rules.`;
      return information('no-effect', file.rangeOf(path, 'key'), message);
    });
  return {
    ...subject,
    file: { ...file, findings: [...file.findings, ...unread] },
    members: members.filter(isRead),
    references: references.filter(isRead),
  };
}

async function checkConfig(subject: ConfigSubject): Promise<LanguageFinding[]> {
  const outcomes = await Promise.all([
    ...subject.references.map((reference) => checkReference(subject, reference)),
    checkFallbacks(subject),
    checkForeignValues(subject),
    checkVariables(subject),
    checkShadowing(subject),
    checkPrivacy(subject),
    checkNeoismRoot(subject),
    mayHaveRules(subject) ? (await import('./rules/checks.ts')).checkRules(subject) : [],
  ]);
  return [...subject.file.findings, ...outcomes.flatMap((outcome) => outcome ?? [])];
}

async function check(subject: Subject): Promise<LanguageFinding[]> {
  if (subject.kind === 'config') return checkConfig(readPartOf(subject));
  if (subject.kind === 'instructions') return checkInstructions(subject);
  return (await import('./steering/checks.ts')).checkSteering(subject);
}

/** Everything that is wrong with a file, each once, in the order of the text. */
export async function diagnose(subject: Subject): Promise<LanguageFinding[]> {
  const findings = await check(subject);
  const distinct = new Map(findings.map((each) => [`${each.range.start} ${each.message}`, each]));
  return [...distinct.values()].sort((a, b) => a.range.start - b.range.start);
}
