// The same calls as in calls.ts, each as a whole reply of the scripted model.
import * as calls from './calls.ts';
import { call } from './project.ts';

export const bash = (command, more) => call(...calls.bash(command, more));
export const write = (path, content) => call(...calls.write(path, content));
export const edit = (path, before, after) => call(...calls.edit(path, before, after));
