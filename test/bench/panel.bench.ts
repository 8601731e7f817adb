// In a real VS Code, with the packaged extension.
import { EditorWindow } from '../editor/support/editor-window.ts';
import { host } from '../editor/support/host.ts';
import { storeLongConversation } from '../editor/support/long-conversation.ts';
import { inEditor } from './in-editor.ts';
import { median, ms, range } from './measure.ts';

const REPLY = range(60)
  .map(
    (n) => `Step ${n} has **bold** text and \`src/a.ts:${n}\`.\n\n\`\`\`js\nrun(${n});\n\`\`\`\n\n`,
  )
  .join('');

/** Runs in the panel: from the click until the conversation has been painted. */
async function timeOpening(button) {
  const start = performance.now();
  button.click();
  while (!document.querySelector('.user-message')?.checkVisibility())
    await new Promise(requestAnimationFrame);
  await new Promise(requestAnimationFrame);
  return performance.now() - start;
}

/** Runs in the panel. A task holds up the chain of timers for as long as it runs. */
function watchTasks() {
  let last = performance.now();
  window.longestTask = 0;
  setInterval(() => {
    window.longestTask = Math.max(window.longestTask, performance.now() - last);
    last = performance.now();
  });
}

export const measure = inEditor(async function* () {
  const editor = new EditorWindow();
  await editor.open({ files: { 'a.txt': '' } });
  const { panel, page } = editor;
  storeLongConversation(editor.folder, 'Long', 1000);
  await editor.openPanel();

  const openings = [];
  for (const _round of range(5)) {
    await editor.newConversation();
    await page.getByRole('button', { name: 'Show History' }).click();
    openings.push(await panel.locator('.history-open').evaluate(timeOpening));
  }
  yield ['Panel: opening 2,000 messages, first time', ms(openings[0])];
  yield ['Panel: opening 2,000 messages, later', ms(median(openings.slice(1)))];

  host.model.play([{ text: `${REPLY}The end.`, everyMs: 5 }]);
  await panel.send('go on');
  await panel.locator('main').evaluate(watchTasks);
  // Playwright's own selectors would run on the thread that is being measured.
  await panel.until(() =>
    document.querySelector('.row:last-child').textContent.includes('The end.'),
  );
  const longest = await panel.locator('main').evaluate(() => window.longestTask);
  yield ['Panel: longest main-thread task while streaming into them', ms(longest)];
  await editor.close();
});
