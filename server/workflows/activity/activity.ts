// What agents have done in a folder, and the health of what they rely on. It contacts no host.
import { problemOf } from '../../core/failure.ts';
import { costReport, listTurns } from '../../history/turn-index.ts';
import type { DaemonStatus } from '../../protocol/daemon.ts';
import { type FleetState, totalCost } from '../../protocol/fleet.ts';
import type { ReplicaStatistics } from '../../protocol/graph.ts';
import type { ListedTurn } from '../../protocol/replay.ts';
import type { FoundKey } from '../../protocol/rpc.ts';
import { GraphAccess } from '../../runtime/graph/access.ts';
import { accountOf } from '../../runtime/graph/account.ts';
import { Knowledge } from '../../runtime/graph/knowledge.ts';
import { type Host, hasMcpServers, loadSetup, type Setup } from '../../runtime/setup.ts';
import { daemonStatus } from '../../workspace/daemon/control.ts';
import { listFleets } from '../fleet/store.ts';

const MOST_RUNS = 20;
const MOST_FLEETS = 10;

export interface FleetSummary
  extends Pick<FleetState, 'id' | 'goal' | 'status' | 'startedAt' | 'endedAt'> {
  tasks: number;
  done: number;
  costUsd: number | null;
}

export interface SignIns {
  keys: Pick<FoundKey, 'provider' | 'source'>[];
  /** Present once an organisation and a workspace are set. */
  platform?: { org: string; workspace: string; hasToken: boolean };
  /** The servers that a sign-in is possible for. */
  mcp: { name: string; state: 'signed in' | 'needs sign-in' | 'not signed in' }[];
}

export interface Activity {
  folder: string;
  runs: ListedTurn[];
  /** Of every run, the older ones too. */
  totalUsd: number | null;
  fleets: FleetSummary[];
  daemon: DaemonStatus;
  graph?: { files: number; symbols: number; commits: number; bytes: number };
  replica?: ReplicaStatistics;
  signIn?: SignIns;
  /** Why a part is missing. */
  problems: string[];
}

function summaryOf(fleet: FleetState): FleetSummary {
  const { id, goal, status, startedAt, endedAt, tasks } = fleet;
  const done = tasks.filter((task) => task.status === 'done').length;
  const counts = { tasks: tasks.length, done, costUsd: totalCost(fleet) };
  return { id, goal, status, startedAt, endedAt, ...counts };
}

async function mcpSignIns(setup: Setup): Promise<SignIns['mcp']> {
  if (!hasMcpServers(setup)) return [];
  const [{ serversOf }, { summaryOfServer }] = await Promise.all([
    import('../../runtime/mcp/servers.ts'),
    import('../../runtime/mcp/manage.ts'),
  ]);
  return (await serversOf(setup)).flatMap((server): SignIns['mcp'] => {
    const { name, status, canSignIn, isSignedIn } = summaryOfServer(server, setup);
    if (status === 'needs_auth') return [{ name, state: 'needs sign-in' }];
    return canSignIn ? [{ name, state: isSignedIn ? 'signed in' : 'not signed in' }] : [];
  });
}

async function signInsOf(setup: Setup): Promise<Pick<Activity, 'signIn'>> {
  const account = accountOf(setup);
  const hasToken = Boolean(setup.settings.token?.trim());
  const keys = setup.found.map(({ provider, source }) => ({ provider, source }));
  const platform = account && { org: account.org, workspace: account.workspace, hasToken };
  return { signIn: { keys, platform, mcp: await mcpSignIns(setup) } };
}

async function graphsOf(setup: Setup): Promise<Pick<Activity, 'graph' | 'replica'>> {
  const access = await GraphAccess.open(setup);
  const { files, symbols, commits, bytes } = access.graph.statistics();
  const replica = new Knowledge(setup, access.rules.mayRead).statistics();
  return { graph: { files, symbols, commits, bytes }, replica };
}

/** Broken settings hide only what depends on them. */
export async function activityOf(host: Host, folder: string): Promise<Activity> {
  const problems = new Set<string>();
  const setup = loadSetup(host);
  const noted = (error: unknown): undefined => void problems.add(problemOf(error).message);
  const [daemon, graphs, signIn] = await Promise.all([
    daemonStatus(),
    setup.then(graphsOf).catch(noted),
    setup.then(signInsOf).catch(noted),
  ]);
  return {
    folder,
    runs: listTurns(folder).slice(0, MOST_RUNS),
    totalUsd: costReport(folder).totalUsd,
    fleets: listFleets(folder).slice(0, MOST_FLEETS).map(summaryOf),
    daemon,
    ...graphs,
    ...signIn,
    problems: [...problems],
  };
}
