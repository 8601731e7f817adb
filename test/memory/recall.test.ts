import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { memoryWorld, ROUNDING } from './support.ts';

async function knowing(texts, options) {
  const place = await memoryWorld(options);
  const memories = texts.map((text, index) => ({ id: `m${index}`, text, status: 'active' }));
  const file = join(place.home, '.oxagen/memories.json');
  writeFileSync(file, `\uFEFF${JSON.stringify({ format: 1, memories })}\r\n`);
  return { ...place, file };
}

describe('recall', () => {
  it('sends what bears on the prompt, in Japanese and Chinese too', async () => {
    const texts = [ROUNDING, '請求書の端数は切り捨てる。', '数据库迁移必须先备份。'];
    const { recalled } = await knowing([`- ${texts[0]}`, ...texts.slice(1)]);
    assert.deepEqual(await recalled('where is an invoice totalled?'), [texts[0]]);
    assert.deepEqual(await recalled('請求書の合計を直して'), [texts[1]]);
    assert.deepEqual(await recalled('写一个数据库迁移'), [texts[2]]);
    assert.deepEqual(await recalled('rename the button'), []);
  });

  it('keeps to five memories and 800 tokens, and repeats none until a summary', async () => {
    const short = Array.from({ length: 7 }, (_, index) => `Invoice note ${index}.`);
    const long = ['a', 'b', 'c'].map((letter) => `Ledger ${letter.repeat(1400)}`);
    const { recalled, model, succeed } = await knowing([...short, ...long]);
    assert.equal((await recalled('the ledger')).length, 2);
    const first = await recalled('the invoice');
    assert.equal(first.length, 5);
    assert.deepEqual(await recalled(['--continue', 'the invoice']), first);
    model.play([{ text: 'We spoke.' }]);
    await succeed(['--continue', '/compact']);
    assert.deepEqual(await recalled(['--continue', 'hello']), []);
    assert.deepEqual(await recalled(['--continue', 'the invoice']), first);
  });

  it('is in the replay as it was sent, also once forgotten', async () => {
    const { recalled, memory, succeed } = await knowing([ROUNDING]);
    await recalled('total the invoice');
    await memory('forget', 'm0');
    assert.match((await succeed(['replay'])).stdout, /Context from memory \(m0\).*half to even/s);
    assert.match((await succeed(['replay', '1', '--step', '1'])).stdout, /half to even/);
  });

  for (const damage of ['{"format":1,"memo', '{"format":1,"memories":[{"id":"a"}]}']) {
    it(`goes on without a file that holds ${damage}, and leaves it alone`, async () => {
      const { file, memory, run, model, succeed } = await knowing([]);
      writeFileSync(file, damage);
      await memory('add', ROUNDING);
      model.play([{ text: 'Done.' }]);
      assert.match((await succeed(['total the invoice'])).stderr, /memories\.json is damaged/);
      assert.ok(model.requests[0].raw.includes(ROUNDING));
      assert.equal((await run(['memory', 'add', '--scope', 'user', 'More.'])).code, 1);
      assert.equal(readFileSync(file, 'utf8'), damage);
    });
  }
});
