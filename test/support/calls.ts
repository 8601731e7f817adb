// The calls that tests make most, as the [tool, input] pairs that `runCalls` takes.

export const bash = (command, more) => ['bash', { command, ...more }];
export const write = (path, content) => ['write_file', { path, content }];
export const edit = (path, old_string, new_string) => [
  'edit_file',
  { path, old_string, new_string },
];
