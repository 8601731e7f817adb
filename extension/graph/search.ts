// "Search Graph": a quick pick that asks the server as the person types.
import { join } from 'node:path';
import * as vscode from 'vscode';
import type { GraphHit } from '../../server/protocol/graph.ts';
import { notify, withoutIcons } from '../dialogs.ts';
import { openFile, workspaceFolders } from '../folders.ts';
import type { ServerLink } from '../server-link.ts';
import { openEntity } from './entities.ts';

const LONGEST_SELECTION = 4000;
const ICONS: Record<string, string> = {
  file: 'file',
  entity: 'type-hierarchy',
  class: 'symbol-class',
  interface: 'symbol-interface',
  function: 'symbol-function',
  method: 'symbol-method',
};

interface Item extends vscode.QuickPickItem {
  found?: { folder: string; hit: GraphHit };
}

function selectedText(): string {
  const editor = vscode.window.activeTextEditor;
  const text = editor?.document.getText(editor.selection) ?? '';
  return text.slice(0, LONGEST_SELECTION).replace(/\s+/g, ' ').trim();
}

const remark = (text: string): Item => ({ label: withoutIcons(text), alwaysShow: true });

function itemOf(folder: string, hit: GraphHit, folderName?: string): Item {
  const { name, kind, path, line, label, snippet } = hit;
  return {
    found: { folder, hit },
    label: withoutIcons(name),
    iconPath: new vscode.ThemeIcon(ICONS[kind] ?? 'symbol-misc'),
    description: withoutIcons(label ?? [folderName, `${path}:${line}`].filter(Boolean).join(' · ')),
    detail: snippet ? withoutIcons(snippet) : undefined,
    alwaysShow: true,
  };
}

async function itemsFor(server: ServerLink, query: string): Promise<Item[]> {
  const folders = workspaceFolders();
  const answers = await Promise.all(
    folders.map(async ({ path: folder, name }) => {
      const { results, problem, note } = await server.request('oxagen/searchGraph', {
        folder,
        query,
      });
      const items = (results ?? []).map((hit) =>
        itemOf(folder, hit, folders.length > 1 ? name : undefined),
      );
      return { items, trouble: problem?.message ?? note };
    }),
  );
  // Roots with the same account find the same entities.
  const distinct = new Map(
    answers
      .flatMap(({ items }) => items)
      .map((item) => [item.found?.hit.kind === 'entity' ? item.found.hit.path : item, item]),
  );
  const scoreOf = ({ found }: Item): number => found?.hit.score ?? 0;
  return [
    ...[...distinct.values()].sort((a, b) => scoreOf(b) - scoreOf(a)),
    ...answers.flatMap(({ trouble }) => (trouble ? remark(trouble) : [])),
  ];
}

export function searchGraph(server: ServerLink): void {
  const folders = workspaceFolders();
  if (folders.length === 0) {
    notify('info', 'Open a folder to search its graph.');
    return;
  }
  const picker = vscode.window.createQuickPick<Item>();
  // Otherwise VS Code moves the labels that have the typed letters above better hits.
  Object.assign(picker, { sortByLabel: false });
  picker.placeholder = 'Search by words, a name, an error or a stack trace';
  picker.value = selectedText();
  picker.busy = true;
  let isSearching = false;
  let isStale = false;
  let isOpen = true;

  /** One search runs at a time, and what was typed meanwhile makes one more. */
  async function refresh(): Promise<void> {
    isStale = true;
    if (isSearching) return;
    isSearching = true;
    while (isStale && isOpen) {
      isStale = false;
      const query = picker.value.trim();
      const items = query
        ? await itemsFor(server, query).catch((error) => [remark(`${error.message}`)])
        : [];
      const isEmpty = query && items.length === 0;
      if (isOpen)
        picker.items = isEmpty ? [remark(picker.busy ? 'Indexing…' : 'Nothing matches.')] : items;
    }
    isSearching = false;
  }

  picker.onDidChangeValue(refresh);
  picker.onDidAccept(async () => {
    const { folder, hit } = picker.selectedItems[0]?.found ?? {};
    if (!folder || !hit) return;
    picker.hide();
    if (hit.kind === 'entity') await openEntity(folder, hit);
    else await openFile(join(folder, hit.path), hit.line);
  });
  picker.onDidHide(() => {
    isOpen = false;
    picker.dispose();
  });
  picker.show();
  void refresh();
  const updates = folders.map(async ({ path: folder }) => {
    const { problem } = await server.request('oxagen/updateGraph', { folder, isAsked: true });
    if (problem) notify('error', `${problem.message} ${problem.hint}`);
  });
  void Promise.allSettled(updates).then(() => {
    if (isOpen) picker.busy = false;
    return refresh();
  });
}
