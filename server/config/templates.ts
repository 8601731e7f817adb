// What `settings init` and `new` write.

import { join } from 'node:path';
import { Failure } from '../core/failure.ts';
import {
  DEFINITION_NAME,
  DEFINITION_NAME_HINT,
  type DefinitionKind,
  type Scope,
} from '../protocol/configuration.ts';
import { userConfigFolder } from '../workspace/places.ts';
import { safeCreate } from '../workspace/safe-write.ts';
import { START } from './document.ts';
import { editSettings, ownPlace } from './edit.ts';

const SETTINGS = `{
  // The editor completes every key, and describes it on hover.

  // "model": "anthropic/claude-sonnet-5.5",
  // "effort": "medium",

  "permissions": {
    // Calls that run without asking, such as "Bash(npm test *)".
    "allow": [],
    // Calls that always need approval, such as "Bash(git push *)".
    "ask": [],
    // Calls that never run, such as "Read(secrets/**)".
    "deny": []
  }
}
`;

const DEFINITIONS: Record<DefinitionKind, string> = {
  agent: `---
description: What this agent is for.
# Leave this out for all tools.
tools: Read, Grep, Glob
---

You review code. Report faults with their file and line, the worst first.
`,
  command: `---
description: What this command does.
argument-hint: "[topic]"
---

Explain $ARGUMENTS, with the files that it involves.
`,
  rule: `---
description: What this rule is for.
# With a guard, the rule also blocks:
# guard-deny-command: "git push --force*"
# guard-deny-path: "migrations/**"
---

Say in your report which checks you ran.
`,
  skill: `---
description: What this skill does, and when to use it.
---

1. Describe the first step.
`,
};

const alreadyThere = (path: string): Failure =>
  new Failure({
    code: 'usage',
    message: `${path} already exists.`,
    hint: 'It was not changed.',
    remedy: { kind: 'open-file', path, line: 1 },
  });

export async function initSettings(scope: Scope, folder: string): Promise<string> {
  const { path } = await editSettings(ownPlace(scope, folder), (file) => {
    if (file.text.trim()) throw alreadyThere(file.path);
    return [{ range: START, text: SETTINGS }];
  });
  return path;
}

export async function createDefinition(
  kind: DefinitionKind,
  name: string,
  scope: Scope,
  folder: string,
  content = DEFINITIONS[kind],
): Promise<string> {
  if (!DEFINITION_NAME.test(name)) {
    const message = `"${name}" can't be a name.`;
    throw new Failure({ code: 'usage', message, hint: DEFINITION_NAME_HINT });
  }
  const base = scope === 'user' ? userConfigFolder() : join(folder, '.oxagen');
  const path = join(base, `${kind}s`, kind === 'skill' ? `${name}/SKILL.md` : `${name}.md`);
  if (!(await safeCreate(path, content))) throw alreadyThere(path);
  return path;
}
