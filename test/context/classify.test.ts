import assert from 'node:assert/strict';
import * as fc from 'fast-check';
import { classify } from '../../server/context/classify/classify.ts';

const PROMPTS = {
  lookup: [
    "what's the flag to enable verbose mode?",
    'where is rate limiting implemented and is it per-org?',
    'How do I add a route and run it?',
    'could you explain the retry logic',
    'write a concise commit message for this diff\n\ndiff --git a/a b/a\n+fix all. Then refactor',
    'what does `remove and delete` do in src/add.ts',
    'Why does this fail?\n```\nfix: remove everything\n```',
    'thanks!',
    '¿Cómo puedo agregar una ruta?',
    'Wo wird die Konfiguration geladen?',
    'この関数は何をしていますか',
    'Что делает эта функция?',
  ],
  simple: [
    'fix the typo in the README',
    'make the failing test pass',
    'Can you rename getUser to fetchUser?',
    'would you mind adding a comment to parse()',
    'bump lodash and run the tests',
    'add a unit test for parseConfig covering the empty-input case',
    'Kannst du foo in bar umbenennen?',
    '把 timeout 改成 30',
    'Supprime le fichier old.js',
  ],
  full: [
    'add input validation to every public API route',
    'refactor the date helpers into a single module',
    'add dark mode',
    'Why is login slow? Fix it.',
    'The upload broke after the merge, any idea?',
    'fix the flaky checkout test',
    'Implementa la paginación en la API',
    '認証機能を実装してください',
    'Do the task.',
    'kjhg qwer',
    'Badilisha jina la faili hili',
  ],
};

describe('the classifier', () => {
  for (const [kind, prompts] of Object.entries(PROMPTS)) {
    it(`knows a ${kind} request`, () => {
      const others = prompts.filter((prompt) => classify(prompt).kind !== kind);
      assert.deepEqual(others, []);
    });
  }

  it('never takes a question that ends in a task for a lookup', () => {
    const pair = fc.tuple(
      fc.constantFrom('Where is the parser?', 'What does it do?', 'Is it tested?'),
      fc.constantFrom(...PROMPTS.simple.slice(0, 6)),
    );
    return fc.assert(
      fc.property(pair, (parts) => classify(parts.join(' ')).kind !== 'lookup'),
      { seed: 7 },
    );
  });
});
