import assert from 'node:assert/strict';
import { plainText } from '../../extension/composer/terminal-text.ts';
import { LARGEST_IMAGE } from '../../server/protocol/attachments.ts';
import { mentionAt, written } from '../../webview/composer/mention-token.ts';
import { imageProblem, longPaste } from '../../webview/composer/pasted.ts';

const atEnd = (draft) => mentionAt(draft, draft.length);

describe('a mention', () => {
  it('runs from an @ that starts a word to the caret', () => {
    assert.deepEqual(mentionAt('see @a.ts and @b', 7), { start: 4, query: 'a.' });
    assert.deepEqual(atEnd('one\n(@my file'), { start: 5, query: 'my file' });
    assert.deepEqual(atEnd('@"my file'), { start: 0, query: 'my file' });
    assert.deepEqual(atEnd('@pkg/@types/a'), { start: 0, query: 'pkg/@types/a' });
  });

  it('is not an address, a lone sign or an earlier line', () => {
    assert.deepEqual(['me@example.test', 'meet @ noon', '@a\nb'].filter(atEnd), []);
  });

  it('is written in quotes when it has a space', () => {
    assert.deepEqual(['a.ts:1-2', 'my file.md'].map(written), ['@a.ts:1-2', '@"my file.md"']);
  });
});

describe('a paste', () => {
  it('becomes a chip, whole, past 20 lines or 2,000 characters', () => {
    assert.equal(longPaste('a\r\n'.repeat(20)), undefined);
    assert.equal(longPaste('a'.repeat(2000)), undefined);
    const text = 'a\r\n'.repeat(21);
    assert.deepEqual(longPaste(text), { kind: 'text', label: 'Pasted text (21 lines)', text });
    assert.equal(longPaste('a'.repeat(2001)).label, 'Pasted text (2,001 characters)');
  });

  it('is refused when it is too large an image, or another kind of file', () => {
    const image = { name: 'a.png', type: 'image/png', size: LARGEST_IMAGE };
    assert.equal(imageProblem(image), undefined);
    assert.match(imageProblem({ ...image, size: LARGEST_IMAGE + 1 }).message, /3\.76 MB.*3\.75 MB/);
    assert.match(imageProblem({ ...image, type: 'image/tiff' }).hint, /PNG, JPEG/);
  });
});

describe('terminal output', () => {
  it('loses colours, the shell’s reports and overwritten progress', () => {
    const output = '\x1b]633;C\x07\x1b[31mred\x1b[0m\r\n10%\r100%\r\n\x1b]633;P;Cwd=/a b\x1b\\';
    assert.equal(plainText(output), 'red\n100%');
  });
});
