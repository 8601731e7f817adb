import assert from 'node:assert/strict';
import * as fc from 'fast-check';
import { Comparison } from '../../server/runtime/review/file.ts';
import {
  linesOf,
  newWords,
  placeHunks,
  splicesBetween,
} from '../../server/runtime/review/hunks.ts';

/** Each character is a line. */
const lines = (letters) => linesOf([...letters].join('\n'), '\n');
const placed = (...texts) =>
  placeHunks(...texts.map(lines)).map(({ state, now }) => `${state} ${now.start}-${now.end}`);

describe('placing hunks', () => {
  for (const [name, texts, expected] of [
    ['finds each change', ['abcde', 'aXcdeY', 'aXcdeY'], ['intact 1-2', 'intact 5-6']],
    ['moves past what others added', ['abc', 'abX', '12abX'], ['intact 4-5']],
    ['is not disturbed by a neighbouring line', ['abc', 'aXc', '1X2'], ['intact 1-2']],
    ['sees that others changed its lines', ['abc', 'aXc', 'a1c'], ['edited 1-2']],
    ['sees typing where it deleted', ['abc', 'ac', 'a1c'], ['edited 1-2']],
    ['sees that it was taken back', ['abcd', 'XbcY', 'abcY'], ['reverted 0-1', 'intact 3-4']],
    [
      'sees that one of two equal lines was put back',
      ['abccd', 'Xbcd', 'Xbccd'],
      ['intact 0-1', 'reverted 3-4'],
    ],
  ]) {
    it(name, () => assert.deepEqual(placed(...texts), expected));
  }

  it('marks the new words of each line', () => {
    const words = newWords(['let a = 1;\r\n', 'b();\r\n'], ['let a = 22;\r\n', 'cc();\r\n'], 7);
    assert.deepEqual(words, [
      [7, 8, 10],
      [8, 0, 2],
    ]);
  });

  it('marks neighbouring words as one', () => {
    assert.deepEqual(newWords(['a b c\n'], ['a x y\n'], 0), [[0, 2, 5]]);
  });

  for (const [name, lineOf, count] of [
    ['finds each of a great many scattered changes', (n) => (n % 2 ? n : `new ${n}`), 1500],
    ['takes a text whose lines were all moved as one hunk', (n) => 2999 - n, 1],
  ]) {
    it(name, async () => {
      const [base, agent] = [(n) => n, lineOf].map((line) => ({
        bytes: Buffer.from(Array.from({ length: 3000 }, (_, n) => line(n)).join('\n')),
      }));
      const comparison = await Comparison.of({ base, agent, now: agent });
      assert.equal(comparison.hunks.length, count);
      const now = { bytes: Buffer.from(`mine\n${agent.bytes}`) };
      const later = await Comparison.of({ base, agent, now });
      assert.equal(`${later.taking('now', 'base', later.hunks).bytes}`, `mine\n${base.bytes}`);
    });
  }
});

describe('splices', () => {
  it('touch only the characters that differ', () => {
    assert.deepEqual(splicesBetween('one\ntwo\nthree', 'one\ntoo\nthree!'), [
      { offset: 5, length: 8, text: 'oo\nthree!' },
    ]);
    assert.deepEqual(splicesBetween('a\nb\nc\n', 'b\nC\n'), [
      { offset: 0, length: 2, text: '' },
      { offset: 4, length: 1, text: 'C' },
    ]);
  });

  it('turn any text into any other, in order and between whole characters', () => {
    const text = fc.string({
      unit: fc.constantFrom('a', 'b', '\n', '\n', '😀', '😁'),
      maxLength: 14,
    });
    const property = fc.property(text, text, (before, after) => {
      let [result, at] = ['', 0];
      for (const { offset, length, text } of splicesBetween(before, after)) {
        assert.ok(offset >= at && offset + length <= before.length);
        assert.ok(before.slice(at, offset).isWellFormed() && text.isWellFormed());
        result += before.slice(at, offset) + text;
        at = offset + length;
      }
      assert.equal(result + before.slice(at), after);
    });
    return fc.assert(property, { seed: 1, numRuns: 5000 });
  });
});
