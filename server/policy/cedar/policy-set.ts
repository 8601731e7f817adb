// The policies of a run, parsed. A server parses the same ones once.
import type { PolicyJson } from '@cedar-policy/cedar-wasm/nodejs';
import { Failure } from '../../core/failure.ts';
import { actionsIn, type Parsed, parseStatement } from './compile.ts';
import { Evaluator } from './evaluator.ts';
import type { Statement } from './text.ts';

export type Located = Statement & { file: string };

export interface Forbid extends Located, Parsed {
  key: string;
  /** Absent when it is about every action. */
  actions?: string[];
}

export interface PolicySet {
  forbids: Forbid[];
  evaluator: Evaluator;
}

/** Cedar keeps each set that it has parsed, so they are kept here too. */
const sets = new Map<string, PolicySet>();

function forbidsOf(statement: Located, index: number): Forbid[] {
  const key = String(index);
  const parsed = parseStatement(statement, key);
  if ('flaw' in parsed) {
    const { file: path, text, start } = statement;
    const line = statement.line + text.slice(0, parsed.flaw.start - start).split('\n').length - 1;
    throw new Failure({
      code: 'settings',
      message: `${path}:${line}: ${parsed.flaw.message}`,
      hint: 'Fix the policy, and publish that. Until then nothing runs, so that no limit is dropped.',
      remedy: { kind: 'open-file', path, line },
    });
  }
  if (parsed.json.effect === 'permit') return [];
  return [{ ...statement, ...parsed, key, actions: actionsIn(parsed.json) }];
}

/** Throws when one of them can't be read. */
export function policySetOf(statements: Located[]): PolicySet {
  const identity = JSON.stringify(statements.map(({ file, line, text }) => [file, line, text]));
  const known = sets.get(identity);
  if (known) return known;
  const forbids = statements.flatMap(forbidsOf);
  const policies = forbids.map(({ key, json, clauses }): [string, PolicyJson] => [
    key,
    { ...json, conditions: clauses },
  ]);
  const reads = new Set(forbids.flatMap((forbid) => [...forbid.reads]));
  const set = { forbids, evaluator: new Evaluator(Object.fromEntries(policies), reads) };
  sets.set(identity, set);
  return set;
}
