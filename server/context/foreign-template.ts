// Fills in the commands of tools whose files arrive only by import.
import { basename } from 'node:path';
import type { TemplateSyntax } from '../protocol/configuration.ts';
import { type Expansion, forShell, openQuotesIn, splitQuoted } from './command-template.ts';

/** A command may hold braces of its own, as awk's do. */
const GEMINI_SHELL = /!\{((?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*\})*)\}/;
const GEMINI_FILE = /@\{([^{}\n]+)\}/g;
const COPILOT_VARIABLE = /\$\{(?:input:([^:{}]+)(?::[^{}]*)?|(workspaceFolder(?:Basename)?))\}/g;

const after = (typed: string): string[] => (typed ? [`\n\n${typed}`] : []);

function expandGemini(template: string, typed: string): Expansion {
  const pieces = template.split(GEMINI_SHELL).map((piece, index) => {
    if (index % 2 === 0)
      return piece.replace(GEMINI_FILE, '$1').replaceAll('{{args}}', () => typed);
    const quoteAt = openQuotesIn(piece);
    const command = piece.replaceAll('{{args}}', (_whole, offset: number) =>
      forShell(typed ? [typed] : [], quoteAt(offset)),
    );
    return { command: command.trim() };
  });
  return {
    pieces: [...pieces, ...(template.includes('{{args}}') ? [] : after(typed))],
    mentions: Array.from(template.matchAll(GEMINI_FILE), ([, path = '']) => path),
  };
}

/** Inputs are given as `name=value`, or in order, and then the last takes all that is left. */
function expandCopilot(template: string, typed: string, root: string): Expansion {
  const names = new Set([...template.matchAll(COPILOT_VARIABLE)].flatMap(([, name]) => name ?? []));
  const values = new Map<string, string>();
  const rest = typed.replace(
    /(?<!\S)([\w-]+)=(?:"([^"]*)"|(\S*))/g,
    (whole, name, quoted, bare) => {
      if (!names.delete(name)) return whole;
      values.set(name, quoted ?? bare);
      return '';
    },
  );
  const words = splitQuoted(rest);
  for (const [index, name] of [...names].slice(0, words.length).entries())
    values.set(
      name,
      words.slice(index, index === names.size - 1 ? undefined : index + 1).join(' '),
    );
  const text = template.replace(COPILOT_VARIABLE, (whole, name: string, folder?: string) => {
    if (folder) return folder === 'workspaceFolder' ? root : basename(root);
    return values.get(name) ?? whole;
  });
  return { pieces: [text, ...(names.size > 0 ? [] : after(rest.trim()))], mentions: [] };
}

export function expandForeign(
  syntax: TemplateSyntax,
  template: string,
  typed: string,
  root: string,
): Expansion {
  if (syntax === 'gemini') return expandGemini(template, typed);
  if (syntax === 'copilot') return expandCopilot(template, typed, root);
  return { pieces: [template, ...after(typed)], mentions: [] };
}
