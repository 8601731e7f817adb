import assert from 'node:assert/strict';
import { applyPatch } from 'diff';
import * as fc from 'fast-check';
import { patchBetween } from '../../server/tools/editing/patch.ts';
import { findPlaceholder as findInPatch } from '../../server/tools/editing/placeholder.ts';
import { replaceText } from '../../server/tools/editing/replace.ts';

const replace = (text, from, to, all = false) => replaceText(text, from, to, all).text;

describe('replacing text', () => {
  const CASES = {
    'keeps CRLF': ['a\r\nb\r\nc\r\n', 'a\nb', 'a\nx\nb', 'a\r\nx\r\nb\r\nc\r\n'],
    'adds CRLF after a one-line match': ['a\r\nb\r\n', 'a', 'a\nx', 'a\r\nx\r\nb\r\n'],
    'keeps each line’s own end': [
      'a\r\nb\nc\r\nd\n',
      'a\nb\nc\nd',
      'A\nb\nC\nd',
      'A\r\nb\nC\r\nd\n',
    ],
    'matches from a line end': ['a\r\nb\r\n', '\nb', '', 'a\r\n'],
    'matches up to a line end': ['a\r\nb\r\n', 'a\n', '', 'b\r\n'],
    'takes CRLF from the model for an LF file': ['a\nb\n', 'a\r\nb', 'a\r\nc', 'a\nc\n'],
    'keeps a tab that came as spaces': ['all:\n\tcc a\n', '    cc a', '    cc b', 'all:\n\tcc b\n'],
    'indents new lines with tabs': [
      'f {\n\tx()\n}\n',
      '  x()\n',
      '  if y {\n    x()\n  }\n',
      'f {\n\tif y {\n\t\tx()\n\t}\n}\n',
    ],
    'keeps spaces that came as tabs': ['f:\n  a\n', '\ta', '\tb\n\t\tc', 'f:\n  b\n    c\n'],
    'restores indentation that was dropped': [
      'def f():\n    if a:\n        b()\n',
      'if a:\n    b()',
      'if c:\n    b()\nd()',
      'def f():\n    if c:\n        b()\n    d()\n',
    ],
    'restores a wider indentation': [
      'a:\n    b:\n        c\n',
      'a:\n  b:\n    c',
      'a:\n  b:\n    c:\n      d',
      'a:\n    b:\n        c:\n            d\n',
    ],
    'overlooks trailing spaces, and keeps them': ['a  \nb\n', 'a\nb', 'a\nc', 'a  \nc\n'],
    'overlooks spaces on a blank line': ['a\n  \nb\n', 'a\n\nb', 'a\n\nc', 'a\n  \nc\n'],
    'overlooks a doubled space': ['x = f(a,  b);\n', 'f(a, b)', 'g(a)', 'x = g(a);\n'],
    'keeps a table’s tabs': ['1\tpear\t3\n', '1 pear 3', '1 pear 4', '1\tpear\t4\n'],
    'keeps the spaces in a string': ['"a   b"; n=1', '"a b"; n=1', '"a b"; n=2', '"a   b"; n=2'],
    'lets a match start at its first word': [
      '    if a: \n        b()\n',
      'if a:\n        b()',
      'if c:\n        b()\n    d()',
      '    if c:\n        b()\n    d()\n',
    ],
    'deletes a loosely matched line': ['a\n\tb\nc\n', '    b\n', '', 'a\nc\n'],
    'prefers the exact match': ['a  b\na b\n', 'a b', 'c', 'a  b\nc\n'],
  };
  for (const [name, [text, from, to, expected]] of Object.entries(CASES)) {
    it(name, () => assert.equal(replace(text, from, to), expected));
  }

  it('takes the new text literally', () => {
    const literal = "$$ $& $' $1 &lt; \\n";
    assert.equal(replace('a SLOT z', 'SLOT', literal), `a ${literal} z`);
    assert.equal(replace('SLOT SLOT', 'SLOT', literal, true), `${literal} ${literal}`);
  });

  it('refuses to choose between matches', () => {
    assert.throws(() => replace('x\ny\nx\n', 'x', 'z'), /2 places \(lines 1, 3\)/);
    assert.throws(() => replace('aaa', 'aa', 'b'), /2 places/);
    assert.throws(() => replace('\tx y\n\t\tx y\n', '  x y', 'z', true), /2 places/);
  });

  it('refuses to guess an indentation, or to split a word', () => {
    assert.throws(() => replace('f\n    a\n', '  a \n', '  a\n    b\n'), /indented differently/);
    assert.throws(() => replace('foobar = 1\n', '  bar = 1', 'x'), /not in the file/);
    assert.throws(() => replace('let total;\n', 'let tot ', 'x'), /not in the file/);
  });

  it('shows the nearest text on a miss', () => {
    const text = 'one\n\nfunction load(path) {\n\treturn read(path);\n}\n\nfunction save() {}\n';
    assert.throws(
      () => replace(text, 'function load(file) {\n  return read(file);\n}', 'x'),
      /indented with tabs:\n3\tfunction load\(path\) \{\n4\t\treturn read\(path\);\n5\t\}$/,
    );
    assert.throws(() => replace(text, 'zzzzzzzz qqqqqq', 'x'), /Nothing there is close/);
  });

  const piece = fc.string({
    unit: fc.constantFrom('a', 'b', ' ', '\t', '\n', '$', '🌱'),
    maxLength: 12,
  });

  it('changes nothing outside the match, whatever the line ends', () => {
    const ending = fc.constantFrom('\n', '\r\n');
    const property = fc.property(
      piece,
      piece,
      piece,
      piece,
      ending,
      (head, old, next, tail, end) => {
        const save = (text) => text.replaceAll('\n', end);
        const result = replace(save(`\n${head}<${old}>${tail}`), `<${old}>`, next);
        assert.equal(result, save(`\n${head}${next}${tail}`));
      },
    );
    return fc.assert(property, { seed: 1, numRuns: 500 });
  });

  it('differs only in whitespace from what was asked, when it matches loosely', () => {
    const words = (text) => text.replace(/\s/g, '');
    const property = fc.property(piece, piece, piece, piece, (head, old, next, tail) => {
      const sloppy = `<${old}>`.replaceAll('\t', '  ');
      try {
        const result = replace(`${head}<${old}>${tail}`, sloppy, next);
        assert.equal(words(result), words(head + next + tail));
      } catch (error) {
        assert.match(error.message, /indented differently/);
      }
    });
    return fc.assert(property, { seed: 2, numRuns: 500 });
  });
});

describe('the preview of a change', () => {
  it('is a patch that makes exactly that change', () => {
    const text = fc.string({ unit: fc.constantFrom('a', 'b', '\n', 'c\n'), maxLength: 20 });
    const property = fc.property(text, text, text, text, (head, old, next, tail) => {
      const [before, after] = [head + old + tail, head + next + tail];
      assert.equal(applyPatch(before, patchBetween(before, after).patch), after);
    });
    return fc.assert(property, { seed: 3, numRuns: 1000 });
  });

  it('numbers lines as the whole file does', () => {
    const { patch } = patchBetween('\n2\n3\n4\n5\n6\n', '\n2\n3\n4\n5\nsix\n');
    assert.equal(patch, '@@ -3,4 +3,4 @@\n 3\n 4\n 5\n-6\n+six');
  });
});

describe('placeholders for left-out code', () => {
  const findPlaceholder = (old, next) => findInPatch(patchBetween(old, next));
  const before = 'code\n'.repeat(80);
  for (const line of [
    '// remaining functions as before',
    '# ... existing code ...',
    '/* rest of the file unchanged */',
    '<!-- other sections omitted -->',
    '{/* ... */}',
    '... rest of the code',
    '// (same as before)',
    '// existing code',
    '// Rest of your code',
    '# rest of the methods',
    '/* keep existing functions */',
    '// ... (76 more functions)',
    '// [previous code]',
    'f(); // ... rest unchanged',
  ]) {
    it(`finds ${line}`, () => assert.equal(findPlaceholder(before, `a\n  ${line}\n`), line));
  }

  it('leaves real code and comments alone', () => {
    for (const line of ['...rest,', '...', '// Count the remaining items.', '# other users wait']) {
      assert.equal(findPlaceholder(before, `${line}\n`), undefined, line);
    }
    assert.equal(findPlaceholder(`// rest unchanged\n${before}`, '// rest unchanged\n'), undefined);
  });
});
