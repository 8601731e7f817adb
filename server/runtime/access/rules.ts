// Gathers the rules of settings, guards and agents, each with its file and line.

import { existsSync } from 'node:fs';
import { homedir, tmpdir } from 'node:os';
import { dirname, resolve } from 'node:path';
import {
  type Definition,
  globList,
  toolLimitOf,
  toolList,
} from '../../config/definitions/definition.ts';
import type { KeyPath } from '../../config/document.ts';
import { type Layer, layersSetting, mergeLayers } from '../../config/layers.ts';
import { Failure } from '../../core/failure.ts';
import type { Policy } from '../../core/policy.ts';
import { shorten } from '../../core/text.ts';
import { type Boundaries, isOutside } from '../../policy/built-in.ts';
import { createPolicy } from '../../policy/engine.ts';
import { mcpSource } from '../../policy/mcp-source.ts';
import type { Anchors } from '../../policy/path-pattern.ts';
import { type Effect, type Rule, type RuleOrigin, ruleOf } from '../../policy/rule.ts';
import {
  lastMatchSource,
  limitSource,
  listSource,
  type RuleSource,
  rulesOfMap,
} from '../../policy/sources.ts';
import type { Dialect } from '../../protocol/configuration.ts';
import type { Mode } from '../../protocol/modes.ts';
import { listedByGit } from '../../workspace/git/listing.ts';
import { findShell } from '../../workspace/processes/shell.ts';
import { realPath } from '../../workspace/real-path.ts';
import { listFiles } from '../../workspace/ripgrep.ts';
import type { Setup } from '../setup.ts';

const EFFECTS: Effect[] = ['deny', 'ask', 'allow'];

const swapCase = (text: string): string =>
  text.replace(/[a-z]/gi, (letter) =>
    letter === letter.toLowerCase() ? letter.toUpperCase() : letter.toLowerCase(),
  );

export type RuleSetup = Pick<Setup, 'folders' | 'layers' | 'env' | 'shellEnv' | 'isFolderTrusted'>;

export class RuleBook {
  /** Allow rules and folders that wait for the folder to be trusted. */
  withheld = 0;
  private readonly ignoresCase: boolean;

  private constructor(
    private readonly setup: RuleSetup,
    readonly bounds: Boundaries,
  ) {
    const other = swapCase(bounds.workspace);
    this.ignoresCase = other !== bounds.workspace && existsSync(other);
  }

  static async open(setup: RuleSetup): Promise<RuleBook> {
    const { folders, layers } = setup;
    const [home = '', ...temps] = await Promise.all(
      [homedir(), setup.env.TMPDIR || tmpdir(), '/tmp'].map(realPath),
    );
    const [project = home] = folders;
    const bounds = {
      workspace: folders.at(-1) ?? home,
      project,
      isPowerShell: process.platform === 'win32' && findShell(setup.env).name === 'PowerShell',
      additional: [],
      skills: [],
      home,
      temps,
    };
    const book = new RuleBook(setup, bounds);
    const additional = layers.flatMap((layer) =>
      (layer.settings.permissions?.additionalDirectories ?? [])
        .filter(() => book.mayWiden(layer.scope))
        .map((path) =>
          resolve(layer.file?.place.folder ?? project, path.replace(/^~(?=$|[\\/])/, homedir)),
        ),
    );
    book.bounds.additional = await Promise.all(additional.map(realPath));
    return book;
  }

  private isTrusted(scope: string): boolean {
    return this.setup.isFolderTrusted || (scope !== 'project' && scope !== 'local');
  }

  mayWiden(scope: string): boolean {
    const may = this.isTrusted(scope);
    if (!may) this.withheld++;
    return may;
  }

  private origin(dialect: Dialect, file?: Layer['file'], line?: number): RuleOrigin {
    const { workspace, project, home } = this.bounds;
    const folder = file?.place.folder;
    const anchors: Anchors = {
      relative: folder ? [folder] : [...new Set([project, workspace])],
      slash: folder ?? (file && dialect === 'claude' ? dirname(file.path) : project),
      home,
      ignoresCase: this.ignoresCase,
      isWindows: process.platform === 'win32',
    };
    return { dialect, anchors, file: file?.path, line };
  }

  get usualAnchors(): Anchors {
    return this.origin('oxagen').anchors;
  }

  private layerOrigin(layer: Layer, path: KeyPath): RuleOrigin {
    return this.origin(layer.dialect, layer.file, layer.originOf(path).line);
  }

  private definitionOrigin({ dialect, file, lineOf }: Definition, path: KeyPath): RuleOrigin {
    return this.origin(dialect, file, lineOf(path));
  }

  /** A restriction that can't be read is never just dropped. */
  private required(effect: Effect, text: string, origin: RuleOrigin): Rule[] {
    const rule = ruleOf(effect, text, origin);
    if (rule || effect === 'allow') return rule ? [rule] : [];
    const { file: path = '', line = 1 } = origin;
    throw new Failure({
      code: 'settings',
      message: `${path}:${line}: "${text}" is not a rule.`,
      hint: 'Write it as Tool or Tool(pattern), such as Bash(git push *).',
      remedy: { kind: 'open-file', path, line },
    });
  }

  private lists(): Rule[] {
    return EFFECTS.flatMap((effect) =>
      this.setup.layers.flatMap((layer) =>
        (layer.settings.permissions?.[effect] ?? []).flatMap((text, index) =>
          effect !== 'allow' || this.mayWiden(layer.scope)
            ? this.required(effect, text, this.layerOrigin(layer, ['permissions', effect, index]))
            : [],
        ),
      ),
    );
  }

  /** What `tools` switches off. No scope can switch on what another has. */
  switchedOff(): Rule[] {
    return this.setup.layers.flatMap((layer) =>
      toolList(layer.settings.tools, false).flatMap((name) =>
        this.required('deny', name, this.layerOrigin(layer, ['tools', name])),
      ),
    );
  }

  private mapRules(map: unknown, originOf: (path: string[]) => RuleOrigin): Rule[] {
    return rulesOfMap(map, originOf, (path) => isOutside(path, this.bounds));
  }

  /** A dialect's maps are merged, and then the agent's own follows them. */
  private map(layers: Layer[], agent?: Definition): RuleSource {
    const merged = (from: Layer[]): Rule[] =>
      this.mapRules(mergeLayers(from).permission, (path) => {
        const [layer] = layersSetting(from, ['permission', ...path]);
        return layer ? this.layerOrigin(layer, ['permission', ...path]) : this.origin('neoism');
      });
    const own = agent
      ? this.mapRules(agent.fields.permission, (path) =>
          this.definitionOrigin(agent, ['permission', ...path]),
        )
      : [];
    return lastMatchSource([...merged(layers), ...own]);
  }

  private maps(agent?: Definition): RuleSource[] {
    return (['neoism', 'oxagen'] as const).flatMap((dialect) => {
      const layers = this.setup.layers.filter(
        (layer) => layer.dialect === dialect && layer.settings.permission !== undefined,
      );
      const follower = (agent?.dialect === 'neoism') === (dialect === 'neoism') ? agent : undefined;
      const whole = this.map(layers, follower);
      const isOwnOnly =
        layers.every(({ scope }) => scope === 'user') &&
        !(follower?.fields.permission && follower.scope !== 'user');
      if (isOwnOnly || this.mayWiden('project')) return [whole];
      // An untrusted folder's map can add restrictions to the user's, but lift none.
      const restrictions: RuleSource = {
        rules: whole.rules,
        opinionsOn: (act) => whole.opinionsOn(act).filter(({ rule }) => rule.effect !== 'allow'),
      };
      return [this.map(layers.filter(({ scope }) => scope === 'user')), restrictions];
    });
  }

  private mcpPermissions(): RuleSource {
    const layers = this.setup.layers.flatMap((layer) => {
      const { defaultMcpPolicy, mcpServers } = layer.settings.permissions ?? {};
      if (!defaultMcpPolicy && !mcpServers) return [];
      const allows =
        defaultMcpPolicy === 'allow' ||
        Object.values(mcpServers ?? {}).some(
          (own) => own.allow?.length || own.defaultPolicy === 'allow',
        );
      return {
        permissions: { defaultMcpPolicy, mcpServers },
        mayWiden: allows ? this.mayWiden(layer.scope) : this.isTrusted(layer.scope),
        originOf: (path: KeyPath) => this.layerOrigin(layer, path),
      };
    });
    return mcpSource(layers);
  }

  guardsOf(rule: Definition): Rule[] {
    const { fields, name, body } = rule;
    const tools = toolList(fields['guard-tool']);
    const paths = globList(fields['guard-deny-path']);
    const commands = [fields['guard-deny-command'] ?? []].flat();
    const explanation = `It guards the rule "${name}": ${shorten(body || fields.description || '', 600)}`;
    const guard = (key: string, text: string): Rule[] =>
      this.required('deny', text, {
        ...this.definitionOrigin(rule, [key]),
        dialect: 'oxagen',
        explanation,
      });
    // A guard on either of the tools that change files covers both.
    const fileTools = tools
      .filter((tool) => !/^(bash|\*)$/i.test(tool))
      .map((tool) => (/^(write|edit)(_file)?$/i.test(tool) ? 'Edit' : tool));
    return [
      ...(paths.length + commands.length === 0
        ? tools.flatMap((tool) => guard('guard-tool', tool))
        : []),
      ...commands.flatMap((command) => guard('guard-deny-command', `Bash(${command})`)),
      ...paths.flatMap((path) =>
        (fileTools.length > 0 ? fileTools : ['Read', 'Edit']).flatMap((tool) =>
          guard('guard-deny-path', `${tool}(${path})`),
        ),
      ),
    ];
  }

  /** A project's rule can replace the text of the user's, but not switch off its guard. */
  sources(rules: Definition[], agent?: Definition, command?: Definition): RuleSource[] {
    const guards = rules
      .filter(({ shadowedBy, scope }) => !shadowedBy || shadowedBy.scope !== scope)
      .flatMap((rule) => this.guardsOf(rule));
    const unasked = (command ? toolList(command.fields['allowed-tools']) : []).flatMap((text) =>
      command && this.mayWiden(command.scope)
        ? this.required('allow', text, this.definitionOrigin(command, ['allowed-tools']))
        : [],
    );
    const limits = [agent, command].flatMap((owner) =>
      owner ? limitSource(toolLimitOf(owner), this.definitionOrigin(owner, ['tools'])) : [],
    );
    return [
      listSource([...guards, ...this.lists(), ...unasked]),
      ...this.maps(agent),
      this.mcpPermissions(),
      ...limits,
    ];
  }

  /** Rules that a person gave in answer to a question. */
  granted(texts: string[]): RuleSource {
    return listSource(texts.flatMap((text) => this.required('allow', text, this.origin('oxagen'))));
  }

  policy(sources: () => RuleSource[], mode: () => Mode): Policy {
    const { bounds, setup } = this;
    return createPolicy({
      sources,
      mode,
      bounds,
      env: setup.shellEnv,
      finder: { realPath, listFiles, listedByGit },
    });
  }

  /** For trying one rule by itself. */
  single(text: string): RuleSource {
    return listSource([ruleOf('deny', text, this.origin('claude')) ?? []].flat());
  }
}
