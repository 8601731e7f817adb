// The policies of a run, parsed. The result is plain data, so that it can be kept on disk.

import { hash } from 'node:crypto';
import { Failure } from '../../core/failure.ts';
import { isBuiltIn } from './actions.ts';
import type { Atom } from './atoms.ts';
import { actionsIn, parseStatement } from './compile.ts';
import { ARGUMENT_SHAPES, evaluate, type Runnable } from './evaluator.ts';
import type { Statement } from './text.ts';

export type Located = Statement & { file: string };

export interface Forbid extends Located, Runnable {
  atoms: Atom[];
  /** Absent when it is about every action. */
  actions?: string[];
  /** It depends on nothing but its atoms, and on which arguments there are. */
  isPlain: boolean;
  needsArguments: boolean;
  /** Cedar has said that it neither forbids nor errors while all its atoms are false. */
  isDormant: boolean;
}

const PLAIN_READ = /^context\.(args|skill|approval(\.granted)?)$/;

function forbidsOf(statement: Located): Forbid[] {
  const key = hash('sha256', statement.text).slice(0, 16);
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
  const { json: written, clauses, atoms, reads, sought } = parsed;
  if (written.effect === 'permit') return [];
  const json = { ...written, conditions: clauses };
  const actions = actionsIn(json);
  const isPlain = [...reads].every((name) => PLAIN_READ.test(name));
  const needsArguments =
    atoms.some((atom) => 'pieces' in atom) ||
    [...reads, ...sought].some((name) => name.startsWith('context.args'));
  // An MCP tool can have any set of arguments, and only those of the built-in ones are tried.
  const isDormant = isPlain && !!actions && (!needsArguments || actions.every(isBuiltIn));
  return [{ ...statement, key, json, atoms, reads, actions, isPlain, needsArguments, isDormant }];
}

/** Throws when one of them can't be read. `skill` is the lineage of the skill that runs. */
export function forbidsIn(statements: Located[], skill?: string): Forbid[] {
  const forbids = statements.flatMap(forbidsOf);
  const candidates = forbids.filter(({ isDormant }) => isDormant);
  for (const action of new Set(candidates.flatMap(({ actions = [] }) => actions))) {
    for (const names of ARGUMENT_SHAPES) {
      const args = Object.fromEntries(names.map((name) => [name, '']));
      const { forbidding, failing } = evaluate(candidates, {
        action,
        args,
        holds: [],
        tool: '',
        skill,
      });
      for (const each of candidates)
        if (forbidding.has(each.key) || failing.has(each.key)) each.isDormant = false;
    }
  }
  return forbids;
}
