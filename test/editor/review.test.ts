import assert from 'node:assert/strict';
import { EventEmitter, once } from 'node:events';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { call, writeFiles } from '../support/project.ts';
import { useWindow } from './support/editor-window.ts';
import { host } from './support/host.ts';

const CART = `export function total(items) {
  // Prices are in cents.
  let sum = 0;
  for (const item of items) {
    sum += item.price;
  }
  return sum;
}

export function label(item) {
  console.log('label', item);
  console.log('again');
  return item.name;
}
`;
const edit = (path, old_string, new_string) => call('edit_file', { path, old_string, new_string });
const together = (...steps) => ({ calls: steps.flatMap(({ calls }) => calls) });

/** Holds a reply back until the test has played the person's part. */
function held() {
  const events = new EventEmitter();
  return { released: once(events, 'release'), release: () => events.emit('release') };
}

describe('reviewing changes', () => {
  const editor = useWindow({
    files: {
      'cart.js': CART,
      'colours.txt': 'red\nblue\n',
      'old.txt': 'old\n',
      'broken.json': '{ 1 }',
      'data.json': '{\n    "a": 1\n}\n',
    },
    settings: { 'files.autoSave': 'off', '[json]': { 'editor.formatOnSave': true } },
  });
  const lens = (text) => editor.page.locator('.codelens-decoration a', { hasText: text });
  const tab = (name) => editor.page.locator('.tab', { hasText: name });
  const dirtyTab = (name) => editor.page.locator('.tab.dirty', { hasText: name });
  const row = (name) => editor.panel.locator('.changes li', { hasText: name });
  const lastRequest = () => host.model.requests.at(-1);
  let turns = 0;
  async function start(steps) {
    host.model.play([...steps, { text: `Turn ${++turns} is over.` }]);
    await editor.panel.send('go');
  }
  const finished = () => editor.panel.sees(`Turn ${turns} is over.`);
  const turn = (steps) => start(steps).then(finished);
  async function chord(key) {
    await editor.page.keyboard.press('Control+K');
    await editor.page.keyboard.press(key);
  }
  before(() => editor.openPanel());

  it('shows a proposal beside the person’s typing, and edits the unsaved buffer', async () => {
    const { page, panel } = editor;
    await editor.openFile('colours.txt', '3');
    await page.keyboard.type('gre');
    const typing = held();
    const requestsBefore = host.model.requests.length;
    await start([
      together(call('read_file', { path: 'colours.txt' }), call('grep', { pattern: '^gre' })),
      () => typing.released.then(() => edit('colours.txt', 'red', 'pink')),
    ]);
    await host.model.received(requestsBefore + 2);
    await editor.line('gre').click();
    await page.keyboard.type('en');
    typing.release();
    await tab('colours.txt (proposed)').waitFor();
    await editor.line('pink').waitFor();
    await editor.isAt('colours.txt', 3);
    await editor.screenshotWindow('review-proposal');
    await panel.button('Allow').click();
    await finished();
    await tab('(proposed)').waitFor({ state: 'detached' });

    assert.deepEqual(lastRequest().results.slice(0, 2), [
      '1\tred\n2\tblue\n3\tgre',
      'colours.txt:3:gre',
    ]);
    await editor.line('pink').waitFor();
    await row('colours.txt').getByText('+1').waitFor();
    assert.equal(editor.read('colours.txt'), 'red\nblue\n');
    await dirtyTab('colours.txt').click();
    await editor.isAt('colours.txt', 3);
    await page.keyboard.press('Control+Z');
    await row('colours.txt').waitFor({ state: 'detached' });
    await editor.line('green').waitFor();
    await page.keyboard.press('Control+Shift+Z');
    await row('colours.txt').waitFor();
    await page.keyboard.press('Control+S');
    await dirtyTab('colours.txt').waitFor({ state: 'detached' });
    assert.equal(editor.read('colours.txt'), 'pink\nblue\ngreen');
    await chord('Shift+Y');
    await row('colours.txt').waitFor({ state: 'detached' });
  });

  it('keeps a clean file clean through format-on-save, and reports new errors', async () => {
    await editor.panel.pickMode('Bypass');
    // A squiggle shows that the JSON server, which also formats, is up.
    await editor.openFile('broken.json');
    await editor.page.locator('.squiggly-error').first().waitFor();
    await editor.openFile('data.json');
    await turn([
      edit('data.json', '"a": 1', '"a": 1, "b":[2]'),
      call('write_file', { path: 'data.json', content: '{\n    "a": 1\n    "c": 3\n}\n' }),
    ]);
    const [edited, written] = lastRequest().results.slice(-2);
    assert.match(edited, /then formatted:.*^\+ {4}"b": \[$/ms);
    assert.match(written, /^Wrote data.json/);
    assert.match(lastRequest().raw, /1 new error since your edits:\\ndata.json:3: Expected comma/);
    assert.equal(await dirtyTab('data.json').count(), 0);
    await editor.panel.button('Undo data.json').click();
    await row('data.json').waitFor({ state: 'detached' });
    assert.equal(editor.read('data.json'), '{\n    "a": 1\n}\n');
  });

  it('keeps and undoes hunks by lens and key while the agent works, and tells it', async () => {
    const { page, panel } = editor;
    await editor.openFile('cart.js');
    const reviewing = held();
    await start([
      together(
        edit('cart.js', 'item.price;', 'item.price * item.quantity;'),
        edit('cart.js', "  console.log('label', item);\n  console.log('again');\n", ''),
        call('bash', { command: 'rm old.txt; mkdir docs; echo hello > docs/new.txt' }),
      ),
      () => reviewing.released.then(() => call('list_dir', { path: '.' })),
    ]);
    await row('old.txt').waitFor();
    await lens('Compare').last().waitFor();
    await page.waitForFunction(() =>
      [...document.querySelectorAll('.view-line span')].some((span) =>
        getComputedStyle(span, '::after').content.includes("console.log('again');"),
      ),
    );
    await editor.screenshotWindow('review');
    await lens(/Undo$/).last().click();
    await editor.line('again').waitFor();
    await editor.line('again').click();
    await page.keyboard.press('Control+Home');
    await editor.isAt('cart.js', 1);
    await chord('J');
    await editor.isAt('cart.js', 5);
    await chord('Y');
    await row('cart.js').waitFor({ state: 'detached' });
    await chord('J');
    await editor.isAt('new.txt', 1);
    reviewing.release();
    await finished();
    assert.equal(editor.read('cart.js'), CART.replace('price;', 'price * item.quantity;'));
    assert.match(lastRequest().raw, /undid this in cart.js:.*\+ {2}console.log\('again'\)/);
    assert.deepEqual(host.model.rejections, []);

    await panel.button('Show all changes').click();
    await page.locator('.multiDiffEntry', { hasText: 'old.txt' }).waitFor();
    await page.locator('.multiDiffEntry .view-line', { hasText: 'hello' }).waitFor();
    await editor.screenshotWindow('review-all');
    await panel.button('Undo all').click();
    await page.getByRole('button', { name: 'Undo All' }).click();
    await panel.locator('.changes').waitFor({ state: 'detached' });
    assert.equal(editor.read('old.txt'), 'old\n');
    assert.ok(!existsSync(join(editor.folder, 'docs')));
  });

  it('shows removed lines in a diff of the real file, and decides hunks there', async () => {
    const { page } = editor;
    const before = editor.read('cart.js');
    await turn([together(edit('cart.js', 'cents', 'pence'), edit('cart.js', '.name', '.title'))]);
    await editor.panel.button('Compare cart.js').click();
    const diff = page.locator('.editor-instance > .monaco-diff-editor');
    await diff.locator('.line-delete .view-line', { hasText: 'cents' }).waitFor();
    await editor.screenshotWindow('review-compare');
    await diff.locator('.modified .view-line', { hasText: 'pence' }).click();
    await page.getByRole('button', { name: /^Keep Change(?!s)/ }).click();
    await row('cart.js').getByText('+1').waitFor();
    await diff.locator('.modified .view-line', { hasText: 'pence' }).click();
    await chord('J');
    await editor.isAt('cart.js', 13);
    await page.getByRole('button', { name: /^Undo Change(?!s)/ }).click();
    await row('cart.js').waitFor({ state: 'detached' });
    assert.equal(editor.read('cart.js'), before.replace('cents', 'pence'));

    await diff.locator('.modified .view-line', { hasText: 'item.name' }).click();
    await page.keyboard.press('Control+Z');
    await row('cart.js').getByText('+1').waitFor();
    await page.keyboard.press('Control+Shift+Z');
    await row('cart.js').waitFor({ state: 'detached' });
    await editor.run('View: Close All Editors');
    await tab('cart.js').first().waitFor({ state: 'detached' });
  });

  it('draws only the nearby ones of thousands of changes', async () => {
    const rows = Array.from({ length: 4000 }, (_, n) => `${n} ${n % 2 ? 'odd' : 'even'}\n`);
    writeFiles(editor.folder, { 'rows.txt': rows.join('') });
    await turn([call('bash', { command: 'sed -i s/odd/uneven/ rows.txt' })]);
    await row('rows.txt').getByText('+2000').waitFor();
    await editor.openFile('rows.txt', '3000');
    await lens(/Undo$/).filter({ visible: true }).nth(3).click();
    await row('rows.txt').getByText('+1999').waitFor();
    assert.match(editor.read('rows.txt'), /^(29|30)\d\d odd$/m);
    assert.ok((await editor.page.locator('.codelens-decoration').count()) <= 150);
    await editor.panel.button('Keep rows.txt').click();
    await row('rows.txt').waitFor({ state: 'detached' });
    await lens(/Undo$/).first().waitFor({ state: 'detached' });
  });

  it('describes a binary file, and follows one that is renamed', async () => {
    const { page } = editor;
    writeFiles(editor.folder, { 'logo.bin': '\0\0\0one', 'first.txt': 'one\n' });
    await turn([call('bash', { command: 'sed -i s/one/three/ logo.bin first.txt' })]);
    await row('logo.bin').getByText('Binary').waitFor();
    await editor.panel.button('Compare logo.bin').click();
    await editor.line(/binary\sfile\sof\s8/).click();
    await editor.screenshotWindow('review-binary');
    await page.getByRole('button', { name: /^Undo Change(?!s)/ }).click();
    await row('logo.bin').waitFor({ state: 'detached' });
    assert.equal(editor.read('logo.bin'), '\0\0\0one');

    await editor.openFile('first.txt');
    await editor.run('File: Reveal Active File in Explorer View');
    await page.getByRole('treeitem', { name: 'first.txt', selected: true }).waitFor();
    await page.keyboard.press('F2');
    await page.locator('.explorer-item input').fill('second.txt');
    await page.keyboard.press('Enter');
    await tab('second.txt').waitFor();
    await lens(/Undo$/).click();
    await editor.line('one').waitFor();
    await editor.openPanel();
    await editor.panel.locator('.changes').waitFor({ state: 'detached' });
    assert.equal(editor.read('second.txt'), 'one\n');
  });

  it('survives a reload, and leaves newer work alone', async () => {
    await turn([together(edit('old.txt', 'old', 'new'), edit('colours.txt', 'blue', 'teal'))]);
    await row('colours.txt').waitFor();
    await editor.reload();
    await row('old.txt').getByText('+1').waitFor();
    writeFiles(editor.folder, { 'old.txt': 'different\n' });
    await row('old.txt')
      .getByRole('button', { name: /^old.txt/ })
      .click();
    await row('old.txt').getByText('Out of date').waitFor();
    await lens('Out of date').waitFor();
    await editor.screenshotWindow('review-out-of-date');
    await chord('Shift+N');
    await editor.notification('out of date: old.txt');
    assert.equal(editor.read('old.txt'), 'different\n');
  });
});
