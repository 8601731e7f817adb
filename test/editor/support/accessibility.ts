import assert from 'node:assert/strict';
import axe from 'axe-core';

/** Fails on anything in the panel that axe-core rates serious or critical. */
export async function assertAccessible(panel) {
  const frame = await (await panel.locator('main').elementHandle()).ownerFrame();
  await frame.evaluate(axe.source);
  // The page is transparent, and axe can't see the side bar behind it.
  await frame.evaluate(() => {
    document.documentElement.style.background = 'var(--vscode-sideBar-background)';
  });
  const { violations, passes } = await frame.evaluate(() => window.axe.run('main'));
  assert.ok(passes.length > 0);
  const serious = violations
    .filter(({ impact }) => impact === 'serious' || impact === 'critical')
    .flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.html} ${node.failureSummary}`));
  assert.ok(serious.length === 0, serious.slice(0, 10).join('\n'));
}
