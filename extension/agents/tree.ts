// Draws the Agents view: what waits for an answer, and then what runs.
import { isDeepStrictEqual } from 'node:util';
import * as vscode from 'vscode';
import type {
  AgentNode,
  AgentState,
  Agents,
  WaitingApproval,
} from '../../server/protocol/agents.ts';
import { describeCost, facts } from '../../server/protocol/replay-text.ts';
import { type ApprovalPages, keyOf, revealed, wordingOf } from './approvals.ts';

export type Row = AgentNode | WaitingApproval;

const LONGEST_LABEL = 16;
const [GOOD, BAD, WARY] = ['testing.iconPassed', 'list.errorForeground', 'list.warningForeground'];

const STATES: Record<AgentState, { icon: string; colour?: string; words?: string }> = {
  waiting: { icon: 'circle-large-outline' },
  running: { icon: 'loading~spin' },
  asking: { icon: 'bell-dot', colour: WARY, words: 'needs you' },
  finished: { icon: 'git-merge', words: 'merging' },
  complete: { icon: 'pass', colour: GOOD, words: 'done' },
  done: { icon: 'pass', colour: GOOD },
  ended: { icon: 'terminal' },
  unverified: { icon: 'question' },
  incomplete: { icon: 'warning', colour: WARY },
  interrupted: { icon: 'warning', colour: WARY },
  conflict: { icon: 'git-merge', colour: BAD },
  failed: { icon: 'error', colour: BAD },
  stopped: { icon: 'stop-circle' },
  cancelled: { icon: 'stop-circle' },
  skipped: { icon: 'circle-slash' },
};

const isRunning = ({ can, children }: AgentNode): boolean =>
  can.includes('stop') || children.some(isRunning);

const iconOf = (icon: string, colour?: string): vscode.ThemeIcon =>
  new vscode.ThemeIcon(icon, colour ? new vscode.ThemeColor(colour) : undefined);

/** It leaves room for the figures beside it. */
function labelOf(text: string): string {
  const characters = [...text.slice(0, 200).replaceAll(/\s+/g, ' ')];
  const start = characters.slice(0, LONGEST_LABEL).join('');
  return characters.length > LONGEST_LABEL ? `${start}…` : start;
}

/** The end of one that crashed is not known. */
function elapsed({ startedAt, endedAt, can }: AgentNode): string | undefined {
  const end = endedAt ?? (can.includes('stop') ? Date.now() : undefined);
  if (startedAt === undefined || end === undefined) return undefined;
  const seconds = Math.max(0, Math.floor((end - startedAt) / 1000));
  return `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, '0')}`;
}

function agentItem(node: AgentNode): vscode.TreeItem {
  const { id, kind, name, title, state, model, costUsd, conversationId, can, children } = node;
  const { icon, colour, words = state } = STATES[state];
  const { Expanded, None } = vscode.TreeItemCollapsibleState;
  const whole = name ? `${name}: ${title}` : title;
  // The icon is enough for the usual states.
  const isUsual = words === 'running' || words === 'done';
  const figures = [elapsed(node), costUsd !== undefined && describeCost(costUsd)];
  return {
    id,
    label: labelOf(name ?? title),
    description: facts(
      !isUsual && words,
      ...figures,
      model?.replace(/^.*\/(claude-)?/, ''),
      name && title,
    ),
    tooltip: `${whole}\n${facts(kind, words, ...figures, model)}`,
    accessibilityInformation: { label: `${whole}, ${words}` },
    iconPath: iconOf(icon, colour),
    collapsibleState: children.length > 0 ? Expanded : None,
    // The menus in package.json test these words.
    contextValue: [...can, ...(conversationId ? ['open'] : [])].join(' '),
  };
}

function approvalItem(approval: WaitingApproval, isInSight: boolean): vscode.TreeItem {
  const { preview, tool, asker, reason } = approval;
  const { verb, subject } = wordingOf(preview, tool);
  const label = `${verb} ${revealed(subject.slice(0, 200)).replaceAll(/\s+/g, ' ')}`;
  return {
    id: keyOf(approval),
    label,
    description: asker,
    tooltip: `${reason}\nSelect it to see all of it, and to answer.`.trim(),
    accessibilityInformation: { label: `${label}, waits for your answer` },
    iconPath: iconOf('shield', WARY),
    contextValue: isInSight ? 'allow deny open' : 'deny open',
    command: { title: 'Review', command: 'oxagen.agents.review', arguments: [approval] },
  };
}

export class AgentTree implements vscode.TreeDataProvider<Row> {
  private shown: Agents = { agents: [], approvals: [] };
  private inSight: boolean[] = [];
  private readonly changes = new vscode.EventEmitter<Row[] | undefined>();
  readonly onDidChangeTreeData = this.changes.event;

  constructor(private readonly pages: ApprovalPages) {}

  draw(agents = this.shown): void {
    const inSight = agents.approvals.map((approval) => this.pages.isInSight(approval));
    if (isDeepStrictEqual([agents, inSight], [this.shown, this.inSight])) return;
    this.shown = agents;
    this.inSight = inSight;
    this.changes.fire(undefined);
  }

  get running(): AgentNode[] {
    return this.shown.agents.filter(isRunning);
  }

  /** Brings the elapsed times up to date. */
  tick(): void {
    this.changes.fire(this.running);
  }

  getTreeItem(row: Row): vscode.TreeItem {
    return 'callId' in row ? approvalItem(row, this.pages.isInSight(row)) : agentItem(row);
  }

  getChildren(parent?: Row): Row[] {
    if (parent) return 'children' in parent ? parent.children : [];
    return [...this.shown.approvals, ...this.shown.agents];
  }
}
