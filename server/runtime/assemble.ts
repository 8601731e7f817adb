// Builds the parts of a run from its setup.

import { type Definition, globList, toolLimitOf } from '../config/definitions/definition.ts';
import { fitted, isEssential, isSmall, longestResultFor } from '../context/small-window.ts';
import { systemPrompt } from '../context/system-prompt.ts';
import { Failure } from '../core/failure.ts';
import type { Model } from '../core/model.ts';
import type { Policy } from '../core/policy.ts';
import { count } from '../core/text.ts';
import type { Tool } from '../core/tool.ts';
import type { Turnstile } from '../core/turnstile.ts';
import { proxyAgent } from '../models/http.ts';
import { narrowed } from '../policy/narrowed.ts';
import { asAtOrigin, limitKeeps, type RuleSource } from '../policy/sources.ts';
import { namesTool } from '../policy/tool-names.ts';
import type { Routing } from '../protocol/engine.ts';
import type { EntryBody } from '../protocol/log.ts';
import type { Mode } from '../protocol/modes.ts';
import type { Problem } from '../protocol/problem.ts';
import { builtInTools } from '../tools/built-in.ts';
import type { Delegate } from '../tools/task.ts';
import { RuleBook } from './access/rules.ts';
import { withAfterEdits } from './after-edits/after-edits.ts';
import { type RecordingWorkspace, recording } from './checkpoints.ts';
import { skillTools, taskTools } from './definitions/defined-tools.ts';
import type { Selection } from './definitions/selection.ts';
import { ownSkillFolders, skillsOfAgent, usableSkills } from './definitions/skills.ts';
import { Guidance } from './guidance.ts';
import { proposeMemoryTool } from './memory/proposal-tool.ts';
import type { ClassifiedRequest } from './models/routing.ts';
import { buildWorker } from './models/worker.ts';
import type { ChangingTools } from './offered-tools.ts';
import { joinPlugins, readPlugins } from './plugins/plugins.ts';
import { openWorkspace, type RunWorkspace, type WorkspaceContext } from './run-workspace.ts';
import { agentLimitReached } from './safeguards/limits.ts';
import { hasMcpServers, type Setup, trustProblem } from './setup.ts';
import type { RunSteering } from './steering/run-steering.ts';

export interface RunContext extends Selection, WorkspaceContext {
  conversationId: string;
  classification?: ClassifiedRequest;
  seen: ReadonlyMap<string, string>;
  /** The rules that the person has allowed in this conversation. It grows as the turn runs. */
  grants: readonly string[];
  isAttended: boolean;
  /** Go on without what awaits approval, instead of stopping. */
  skipsUnapproved: boolean;
  append(entry: EntryBody): void;
  /** Set when other agents change the same files. */
  turnstile?: Turnstile;
  /** Set for a subagent, which starts none of its own. */
  parent?: RunParts;
  delegate: Delegate<Definition>;
  /** Takes the place of the model that the settings would give, so no key is needed. */
  standIn?: Model;
  signal: AbortSignal;
}

export interface RunParts extends Omit<RunWorkspace, 'workspace'> {
  model: Model;
  routing: Routing;
  effort?: string;
  policy: Policy;
  book: RuleBook;
  /** The rules, and the agents and commands, that bind this run. Its parent's are among them. */
  sources: RuleSource[];
  owners: Definition[];
  skills: Definition[];
  /** Says so once the agent has taken as many steps as its definition gives it. */
  stepLimit(steps: number): Problem | undefined;
  /** What the model is offered, and everything, for a command's own `!` and `@`. */
  tools: Tool[];
  allTools: Tool[];
  longestResult?: number;
  /** Those of MCP servers. Absent when there is no server. */
  moreTools?: ChangingTools;
  system: string;
  guidance: Guidance;
  /** Absent when nothing is published for the repository. */
  steering?: RunSteering;
  workspace: RecordingWorkspace;
  notices: string[];
  mode(): Mode;
}

export interface Rules {
  book: RuleBook;
  sources: RuleSource[];
  policyFor(mode: () => Mode, more?: () => RuleSource[]): Policy;
}

/** Throws when a rule's file is broken, since its guard would otherwise be dropped. */
export async function loadRules(
  setup: Setup,
  agent?: Definition,
  command?: Definition,
): Promise<Rules> {
  const [book, rules] = await Promise.all([RuleBook.open(setup), setup.definitions('rule')]);
  const failure = rules.find((rule) => rule.failure)?.failure;
  if (failure) throw failure;
  if (setup.steering?.problems[0]) throw new Failure(setup.steering.problems[0]);
  const sources = book.sources(rules, agent, command);
  if (setup.steering) {
    const { policySources } = await import('./access/steering-policies.ts');
    sources.push(...(await policySources(setup.steering, book, agent?.lineage)));
  }
  const { copyOf, isSealed } = setup;
  if (copyOf !== undefined && !isSealed)
    sources.push(asAtOrigin([...sources], book.bounds.project, copyOf));
  const policyFor: Rules['policyFor'] = (mode, more = () => []) =>
    book.policy(() => [...sources, ...more()], mode);
  return { book, sources, policyFor };
}

/** Reads all that could need approval, so that `setup.trust` has the whole list. */
export async function readEverything(setup: Setup): Promise<void> {
  const { policyFor } = await loadRules(setup);
  await new Guidance(
    setup,
    policyFor(() => 'ask'),
  ).initial();
  await readPlugins(setup);
  for (const kind of ['agent', 'command', 'skill'] as const) await setup.definitions(kind);
}

export async function assembleRun(setup: Setup, context: RunContext): Promise<RunParts> {
  const { root, seen, grants, agent, command, parent } = context;
  const isAttended = context.isAttended && !parent;
  const mode = (): Mode =>
    agent?.fields.permissionMode === 'plan' ? 'readonly' : context.currentMode();
  const { book, sources: ownSources, policyFor } = await loadRules(setup, agent, command);
  const sources = [...(parent?.sources ?? []), ...ownSources];
  const guidance = new Guidance(
    setup,
    book.policy(
      () => sources,
      () => 'ask',
    ),
  );
  const [instructions] = await Promise.all([
    guidance.initial(),
    setup.definitions('agent'),
    setup.definitions('skill'),
    readPlugins(setup),
  ]);
  const mustStop = setup.trust.unapproved.length > 0 && !context.skipsUnapproved;
  // One question should cover everything.
  const problem = mustStop && (await readEverything(setup).then(() => trustProblem(setup)));
  if (problem) throw new Failure(problem);
  await joinPlugins(setup, context.conversationId, context.signal);

  let granted = book.granted([]);
  const ownPolicy = policyFor(mode, () => {
    if (granted.rules.length !== grants.length) granted = book.granted([...grants]);
    return [granted];
  });
  const policy = parent ? narrowed(parent.policy, ownPolicy) : ownPolicy;
  const owners = [...(parent?.owners ?? []), agent, command].filter((owner) => owner !== undefined);
  const limits = owners.map(toolLimitOf);
  const skills = await usableSkills(setup, policy);
  book.bounds.skills = await ownSkillFolders(skills);
  const off = book.switchedOff();
  const [{ workspace: plain, ...surroundings }, { notices: modelNotices, ...worker }] =
    await Promise.all([openWorkspace(setup, book, sources, context), buildWorker(setup, context)]);
  const recorder = { ...context, project: book.bounds.project, onlyReads: policy.onlyReads };
  const workspace = await withAfterEdits(recording(plain, recorder), setup, context, modelNotices);
  const allTools = [
    ...builtInTools({
      workspace,
      seen,
      askGraph: setup.settings.codeGraph
        ? async (question) => (await import('./graph/ask.ts')).askGraph(setup, workspace, question)
        : undefined,
      proxyAgentFor: (url) => proxyAgent(url, setup.network),
    }).filter(({ name }) => !parent || name !== 'todo'),
    ...(parent ? [] : [proposeMemoryTool(setup.copyOf ?? root, setup.secrets)]),
    ...skillTools(skills),
    ...(setup.plugins?.toolsFor(worker.model.slug) ?? []),
    ...(parent ? [] : await taskTools(setup, policy, context.delegate)),
  ].filter(
    ({ name, needsPerson }) =>
      (isAttended || !needsPerson) && !off.some(({ tool }) => namesTool(tool, name)),
  );
  const { window } = worker.model;
  if (isSmall(window))
    modelNotices.push(
      `The model’s context holds ${window} tokens, so it gets only the file and shell tools.`,
    );
  const tools = allTools.filter(
    ({ name, readOnly }) =>
      (!isSmall(window) || isEssential(name)) &&
      (readOnly || mode() !== 'readonly') &&
      limits.every((limit) => limitKeeps(limit, name)),
  );
  const run = { tools, policy, owners, off, workspace, models: worker.model.slugs };
  const moreTools =
    hasMcpServers(setup) && !isSmall(window)
      ? await (await import('./mcp/tools.ts')).mcpTools(setup, run)
      : undefined;

  const restrictions = sources
    .flatMap(({ rules }) => rules)
    .filter(({ effect }) => effect !== 'allow');
  const told = [...instructions, ...skillsOfAgent(agent, skills, modelNotices)];
  const preloaded = skills.filter(({ name }) => globList(agent?.fields.skills).includes(name));
  const steering = setup.steering?.records.length
    ? new (await import('./steering/run-steering.ts')).RunSteering(setup, setup.steering, {
        instructions,
        owners: [...owners, ...preloaded],
        skills,
        mcpToolNames: () => moreTools?.names() ?? [],
        window,
      })
    : undefined;
  const system = systemPrompt({
    root: isSmall(window) ? undefined : root,
    tools,
    isAttended,
    isSubagent: parent !== undefined,
    instructions: [
      ...(isSmall(window) ? fitted(told, window, modelNotices) : told),
      ...(steering?.instructions ?? []),
    ],
    persona: agent?.body,
    restrictions,
  });
  const withheld = `${count(book.withheld, 'setting')} that would allow more in this folder ${book.withheld === 1 ? 'waits' : 'wait'} for it to be trusted.`;
  const notices = [...setup.notices, ...modelNotices, ...(book.withheld > 0 ? [withheld] : [])];
  return {
    ...worker,
    ...surroundings,
    close() {
      workspace.close();
      surroundings.close();
    },
    policy,
    book,
    sources,
    owners,
    skills,
    stepLimit: (steps) => agentLimitReached(agent, steps),
    tools,
    allTools,
    longestResult: longestResultFor(window),
    moreTools,
    system: setup.secrets.mask(system),
    guidance,
    steering,
    workspace,
    notices,
    mode,
  };
}
