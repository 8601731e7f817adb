import assert from 'node:assert/strict';
import { EventEmitter, once } from 'node:events';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { call, writeFiles } from '../support/project.ts';
import { assertAccessible } from './support/accessibility.ts';
import { useWindow } from './support/editor-window.ts';
import { host } from './support/host.ts';

const numbered = (name, count) =>
  Array.from({ length: count }, (_, n) => `${name}-${n + 1}-end\n`).join('');
const RED_DOT = Buffer.from(
  'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8DwHwAFBQIAX8jx0gAAAABJRU5ErkJggg==',
  'base64',
);
const lastSent = () => host.model.requests.at(-1).raw;

function helpersOf(editor) {
  const chip = (label) => editor.panel.locator('.chip', { hasText: label });
  return {
    chip,
    /** `image` is a size in bytes. */
    paste: (content) =>
      editor.panel.composer.evaluate((field, { text, image }) => {
        const clipboardData = new DataTransfer();
        if (text) clipboardData.setData('text/plain', text);
        const bytes = new Uint8Array(image ?? 0).fill(65);
        if (image) clipboardData.items.add(new File([bytes], 'shot.png', { type: 'image/png' }));
        field.dispatchEvent(new ClipboardEvent('paste', { clipboardData, cancelable: true }));
      }, content),
    async mention(typed, option) {
      await editor.panel.composer.pressSequentially(`@${typed}`);
      await editor.panel.option(option).first().waitFor();
      await editor.panel.composer.press('Enter');
    },
    /** Sends a message, and returns the request that it caused. */
    async exchange(send) {
      const text = `Reply ${host.model.requests.length}.`;
      host.model.play([{ text }]);
      await send();
      await editor.panel.sees(text);
      await editor.panel.idle();
      return lastSent();
    },
  };
}

describe('the composer', () => {
  const editor = useWindow({
    files: {
      'docs/my notes.txt': numbered('note', 30),
      'dot.png': RED_DOT,
      'list.txt': numbered('item', 9),
      'broken.json': '{ "a": 1 "b": 2 }\n',
      'cart.js': 'function priceOfCart() {\n  return 4711;\n}\n',
    },
    settings: {
      'terminal.integrated.defaultProfile.linux': 'bash',
      'terminal.integrated.gpuAcceleration': 'off',
    },
  });
  const { chip, paste, mention, exchange } = helpersOf(editor);
  const enter = () => editor.panel.composer.press('Enter');
  async function fromContextMenu(line, name) {
    await editor.line(line).click({ button: 'right', position: { x: 20, y: 8 } });
    await editor.page.getByRole('menuitem', { name }).hover();
    // The menu ignores a click in its first moments.
    await editor.page.keyboard.press('Enter');
  }
  before(() => editor.openPanel());
  beforeEach(() => editor.newConversation());

  it('keeps chips through a failed send, a switch and a reload, and sends them whole', async () => {
    const { panel } = editor;
    await exchange(() => panel.send('an earlier talk'));
    await editor.newConversation();
    await mention('my no', /my notes\.txt/);
    await panel.draftIs('@"docs/my notes.txt" ');
    await mention('list:2-3', 'list.txt:2-3');
    await paste({ text: numbered('pasted', 5000) });
    await paste({ image: 4_000_000 });
    await panel.problem.getByText('shot.png is 4 MB').waitFor();
    await paste({ image: 6 });
    await chip('shot.png').waitFor();
    await panel.button('Pasted text (5,000 lines)').click();
    await panel.sees('pasted-2-end');
    await editor.setPanelWidth(280);
    await editor.screenshot('chips');
    await assertAccessible(panel);

    await panel.button(/^Model:/).click();
    await panel.typeModel('nobody/nothing');
    await enter();
    await panel.problem.getByText('nobody/nothing').waitFor();
    await panel.pick('Model', 'Default');
    await editor.run('Oxagen: Open Past Conversation');
    await editor.choose('an earlier talk');
    await chip('shot.png').waitFor({ state: 'detached' });
    await editor.newConversation();
    await editor.reload();
    await panel.button('Remove docs/my notes.txt').click();
    await chip('my notes').waitFor({ state: 'detached' });

    const sent = await exchange(enter);
    assert.match(sent, /item-2-end.*item-3-end.*pasted-1-end.*pasted-5000-end.*QUFBQUFB/);
    assert.doesNotMatch(sent, /item-4-end|note-1-end/);
    assert.equal(await panel.locator('.chip').count(), 0);

    await panel.locator('.user-turn').hover();
    await panel.button('Rewind to before this message').click();
    await panel.button('Rewind').click();
    await chip('Pasted text').waitFor();
    assert.match(await exchange(enter), /pasted-5000-end.*QUFBQUFB/);
    await panel.locator('.user-turn').hover();
    await panel.button('Fork from here').click();
    await chip('Pasted text').waitFor();
  });

  it('makes chips of typed paths, warns about an image, and recalls a prompt with its chips', async () => {
    const { panel } = editor;
    const warning = panel.locator('.image-warning');
    await panel.submit('/model anthropic/gpt-oss');
    await panel.button('Model: gpt-oss').waitFor();
    await panel.composer.fill('compare @list.txt:4, @cart.js and @dot.png please');
    await panel.until(() => document.querySelector('.chip .thumbnail')?.naturalWidth === 1);
    await warning.getByText('gpt-oss can’t read images').waitFor();
    await editor.screenshot('image-warning');
    await panel.button(/^Model:/).click();
    await panel.typeModel('anthropic/house-blend');
    await warning.getByText('doesn’t know whether').waitFor();
    await panel.pick('Model', 'Default');
    await warning.waitFor({ state: 'detached' });

    await panel.button('Remove cart.js').click();
    await paste({ text: numbered('pasted', 30) });
    await chip('Pasted text').waitFor();
    const sent = await exchange(enter);
    assert.match(sent, /pasted-30-end.*item-4-end.*image\/png/);
    assert.doesNotMatch(sent, /4711/);
    await panel.button('Context from dot.png').click();
    await panel.until(() => document.querySelector('.sent-image')?.naturalWidth === 1);

    await panel.composer.press('ArrowUp');
    await chip('Pasted text').waitFor();
    assert.equal(await chip('list.txt:4').count(), 1);
    await panel.composer.press('ArrowDown');
    await panel.until(() => !document.querySelector('.chip'));

    await panel.submit('/model');
    await panel.option(/claude-opus/).waitFor();
    await editor.page.keyboard.press('Escape');
  });

  it('sends the editor’s selection once, and not when it was removed', async () => {
    const { panel, page } = editor;
    await editor.openFile('list.txt', '5');
    await page.keyboard.press('Shift+ArrowDown');
    await panel.button('Remove list.txt:5').click();
    assert.doesNotMatch(await exchange(() => panel.send('nothing')), /item-5-end/);

    await editor.openFile('list.txt', '7');
    await page.keyboard.press('Shift+ArrowDown');
    await chip('list.txt:7').waitFor();
    assert.match(await exchange(() => panel.send('this')), /item-7-end/);
    await chip('list.txt:7').waitFor({ state: 'detached' });

    await fromContextMenu('item-7-end', 'Add Selection to Oxagen');
    await panel.button('Remove list.txt:7').click();
    await editor.openFile('list.txt', '9');
    await page.keyboard.press('Shift+End');
    const explained = await exchange(() => fromContextMenu('item-9-end', 'Explain with Oxagen'));
    assert.match(explained, /Explain this code.*item-9-end/);
  });

  it('opens a file:line whose path has a space', async () => {
    host.model.play([
      { text: 'See docs/my notes.txt:7 and `my notes.txt:12`, or [the list](list.txt#L4).' },
    ]);
    await editor.panel.send('where?');
    await editor.panel.button('notes.txt:7').click();
    await editor.isAt('my%20notes.txt', 7);
    await editor.panel.button('my notes.txt:12').click();
    await editor.isAt('my%20notes.txt', 12);
    await editor.panel.button('the list').click();
    await editor.isAt('list.txt', 4);
  });

  it('attaches problems, and fixes one from the quick fix menu', async () => {
    const { panel, page } = editor;
    await editor.openFile('broken.json', '1:11');
    await page.locator('.squiggly-error').waitFor();
    await mention('prob', 'Problems');
    await chip('Problems (1)').waitFor();
    assert.match(await exchange(enter), /broken\.json:1:10 error: Expected comma/);

    await editor.newConversation();
    await editor.openFile('broken.json', '1:11');
    await page.keyboard.press('Control+.');
    await page.locator('.action-widget').getByText('Fix with Oxagen').waitFor();
    const sent = await exchange(() => page.keyboard.press('Enter'));
    assert.match(sent, /Fix this problem.*Expected comma.*a\\": 1/);
    await panel.sees('Fix this problem.');
  });

  it('finds a new file, a symbol and a terminal’s output', async () => {
    const { panel, page } = editor;
    await editor.openFile('cart.js');
    await page.locator('.breadcrumbs-control').getByText('priceOfCart').waitFor();
    writeFiles(editor.folder, { 'fresh.txt': 'newly-made\n' });
    await editor.run('Terminal: Create New Terminal');
    await page.locator('.terminal-command-decoration').first().waitFor();
    await page.keyboard.type('echo $((6 * 7))nd; false\n');
    await page.locator('.terminal-command-decoration.error').waitFor();

    await mention('term', /Terminal echo/);
    await mention('#priceOf', /priceOfCart/);
    await mention('fresh', 'fresh.txt');
    await panel.composer.pressSequentially('@');
    await panel.option('Git diff').waitFor();
    await editor.screenshot('mentions');
    await panel.composer.press('Backspace');
    assert.match(await exchange(enter), /42nd\\n\[Exit code 1.*return 4711.*newly-made/);
  });

  it('queues while a turn runs, holds the queue after Stop, and then sends it in order', async () => {
    const { panel } = editor;
    const row = (text) => panel.locator('.queue li', { hasText: text });
    const press = (text, name) => row(text).getByRole('button', { name }).click();
    host.model.play([{ text: 'Working', stall: true }]);
    await panel.send('begin');
    await panel.sees('Working');
    for (const text of ['second', 'unwanted', 'thrid', 'urgent']) {
      await panel.submit(text);
      await panel.draftIs('');
    }
    await press('unwanted', 'Remove');
    await press('thrid', 'Edit');
    await panel.draftIs('thrid');
    await editor.screenshot('queue');
    await panel.submit('third');
    await row('third').waitFor();

    host.model.play([{ text: 'Hurrying', stall: true }]);
    await press('urgent', 'Send now');
    await panel.sees('Hurrying');
    await panel.button('Stop (Esc)').click();
    await panel.sees('Queued, and on hold');
    assert.deepEqual(await panel.locator('.queued').allTextContents(), ['second', 'third']);

    host.model.play([{ text: 'Aside.' }]);
    await panel.send('aside');
    await panel.sees('Aside.');
    await panel.idle();
    assert.deepEqual(await panel.locator('.queued').allTextContents(), ['second', 'third']);

    host.model.play([{ text: 'Two.' }, { text: 'Three.' }]);
    await panel.button('Resume').click();
    await panel.sees('Three.');
    const said = await panel.locator('.user-message').allTextContents();
    assert.deepEqual(said, ['begin', 'urgent', 'aside', 'second', 'third']);

    for (const [key, text] of [
      ['ArrowUp', 'third'],
      ['ArrowUp', 'second'],
      ['ArrowDown', 'third'],
      ['ArrowDown', ''],
    ]) {
      await panel.composer.press(key);
      await panel.draftIs(text);
    }
  });

  it('goes on with the queue of a conversation that was left', async () => {
    const { panel } = editor;
    const steps = new EventEmitter();
    const [left, asked] = [once(steps, 'left'), once(steps, 'asked')];
    host.model.play([
      () => left.then(() => ({ text: 'One.' })),
      () => steps.emit('asked') && { text: 'Two.' },
    ]);
    await panel.send('slow task');
    await panel.submit('afterwards');
    await panel.locator('.queue').waitFor();
    await editor.newConversation();
    steps.emit('left');
    await asked;
    assert.match(lastSent(), /slow task.*One\..*afterwards/);
  });

  it('carries out its own commands, without the model', async () => {
    const { panel } = editor;
    await panel.composer.fill('/');
    for (const name of ['/init', '/compact', '/diff', '/config'])
      await panel.option(name).waitFor();
    await panel.composer.press('ArrowUp');
    await panel.until(() => {
      const row = document.getElementById(
        document.activeElement.getAttribute('aria-activedescendant'),
      );
      const { x, y, width, height } = row.getBoundingClientRect();
      return (
        !row.nextElementSibling &&
        row.contains(document.elementFromPoint(x + width / 2, y + height / 2))
      );
    });
    await panel.submit('/help');
    await panel.sees('Earlier prompts');
    await panel.submit('/mode wild');
    await panel.problem.getByText('auto-edit').waitFor();
    await panel.draftIs('/mode wild');
    await panel.submit('/mode readonly');
    await panel.button('Mode: Read-only').waitFor();
    await panel.submit('/effort');
    await panel.option('low').click();
    await panel.button('Effort: low').waitFor();
    await editor.screenshot('help');
    await panel.submit('/verbose');

    host.model.play([call('read_file', { path: 'list.txt' }), { text: 'Read it.' }]);
    await panel.send('read');
    await panel.sees('Read it.');
    await panel.sees('item-9-end');
    assert.match(lastSent(), /"effort":"low"/);
    assert.deepEqual(await panel.locator('.user-message').allTextContents(), ['read']);
    await panel.submit('/share');
    await editor.page.getByRole('button', { name: 'OK', exact: true }).click();
    await editor.notification('conversation.html');
    assert.match(readFileSync(join(host.home, 'conversation.html'), 'utf8'), /<p>Read it\.<\/p>/);
    await panel.submit('/clear');
    await panel.sees('What shall we work on?');
  });

  it('accepts a proposed memory, and recalls it', async () => {
    const { panel } = editor;
    const text = 'Invoices are rounded half to even.';
    host.model.play([call('propose_memory', { text }), { text: 'Noted.' }, { text: 'To even.' }]);
    await panel.send('take note');
    await panel.sees('Noted.');
    await panel.submit('/memories');
    await panel.sees(`(waiting): ${text}`);
    await editor.screenshot('memory');
    await panel.button('Accept').click();
    await panel.sees('Accepted.');
    await panel.send('how do we round an invoice?');
    await panel.sees('Context from memory');
    await panel.sees('To even.');
    await editor.reload();
    await panel.sees('Accepted.');
    assert.equal(await panel.button('Accept').count(), 0);
  });
});

describe('the composer with two roots and swapped keys', () => {
  const editor = useWindow({
    files: { 'app/main.txt': 'of-app\n', 'lib/main.txt': 'of-lib\n' },
    roots: ['app', 'lib'],
    settings: { 'oxagen.sendKey': 'shift+enter' },
  });
  const { mention } = helpersOf(editor);
  before(() => editor.openPanel());

  it('attaches a file of the other root, and sends on Shift+Enter', async () => {
    const { panel } = editor;
    await panel.button('Send (Shift+Enter)').waitFor();
    await mention('lib/main', /lib\/main\.txt/);
    await panel.composer.press('Enter');
    await panel.draftIs('@lib/main.txt \n');
    host.model.play([{ text: 'Seen.' }]);
    await panel.composer.press('Shift+Enter');
    await panel.sees('Seen.');
    assert.match(lastSent(), /of-lib/);
  });
});
