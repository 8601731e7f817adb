// The palette's way to /ralph and /plan.
import * as vscode from 'vscode';
import type { Chat } from './chat.ts';
import type { ChatView } from './chat-view.ts';
import { input, notify } from './dialogs.ts';

async function send(chat: Chat, view: ChatView, text: string): Promise<void> {
  await view.reveal('chat');
  const { problem } = await chat.handle({ type: 'send', text });
  if (problem) notify('error', `${problem.message} ${problem.hint}`);
}

export async function startRalph(chat: Chat, view: ChatView): Promise<void> {
  const prompt = 'What should the loop do? Leave this empty to go on with prd.json.';
  const task = await vscode.window.showInputBox({ prompt, ignoreFocusOut: true });
  if (task !== undefined) await send(chat, view, `/ralph ${task}`.trim());
}

export async function planByConsensus(chat: Chat, view: ChatView): Promise<void> {
  await send(chat, view, `/plan ${await input({ prompt: 'What should be planned?' })}`);
}
