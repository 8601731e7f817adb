// Builds the parts of a run from its setup.
import { homedir, tmpdir } from 'node:os';
import { loadInstructions } from '../context/instructions.ts';
import { systemPrompt } from '../context/system-prompt.ts';
import type { Model } from '../core/model.ts';
import type { Policy } from '../core/policy.ts';
import type { Tool } from '../core/tool.ts';
import { withCost } from '../models/cost.ts';
import { withRetry } from '../models/retry.ts';
import { routeTo } from '../models/route.ts';
import { connectModel } from '../models/sdk-model.ts';
import { builtInAsks } from '../policy/built-in.ts';
import { createPolicy } from '../policy/engine.ts';
import { listedRules } from '../policy/listed-rules.ts';
import type { Mode } from '../protocol/modes.ts';
import { builtInTools } from '../tools/built-in.ts';
import { localWorkspace } from '../workspace/local-workspace.ts';
import { realPath } from '../workspace/real-path.ts';
import type { Setup } from './setup.ts';

export interface RunContext {
  root: string;
  conversationId: string;
  seen: ReadonlyMap<string, string>;
  isAttended: boolean;
  currentMode(): Mode;
}

export interface RunParts {
  model: Model;
  policy: Policy;
  tools: Tool[];
  system: string;
  notices: string[];
}

async function buildModel({ settings, access, network }: Setup, cacheKey: string): Promise<Model> {
  const route = routeTo(settings.workerModel ?? settings.model, access);
  const model = await connectModel(route, network, { effort: settings.effort, cacheKey });
  return withCost(withRetry(model, settings.maxRetries), route);
}

async function buildPolicy({ settings, folders }: Setup, context: RunContext): Promise<Policy> {
  const { root, currentMode } = context;
  const [home, temp] = await Promise.all([realPath(homedir()), realPath(tmpdir())]);
  const { deny = [], ask = [] } = settings.permissions ?? {};
  const boundaries = { workspace: root, project: folders[0] ?? root, home, temp };
  return createPolicy([listedRules([...deny, ...ask]), builtInAsks(boundaries)], currentMode);
}

export async function assembleRun(setup: Setup, context: RunContext): Promise<RunParts> {
  const { root, seen, isAttended } = context;
  const [model, policy] = await Promise.all([
    buildModel(setup, context.conversationId),
    buildPolicy(setup, context),
  ]);
  const { instructions, notices } = await loadInstructions(setup.folders, policy);
  const tools = builtInTools({ workspace: localWorkspace(root, setup.shellEnv), seen }).filter(
    (tool) => tool.readOnly || context.currentMode() !== 'readonly',
  );
  const system = setup.secrets.mask(systemPrompt({ root, tools, isAttended, instructions }));
  return { model, policy, tools, system, notices: [...setup.notices, ...notices] };
}
