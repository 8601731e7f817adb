import { runCalls } from '../support/oxagen.ts';
import { gapsOf, ms, range } from './measure.ts';

export async function* measure() {
  for (const lines of [20_000, 200_000]) {
    const text = range(lines).map((n) => `\tconst value${n} = compute(${n});\r\n`);
    const edit = (old_string) => [
      'edit_file',
      { path: 'f', old_string, new_string: '    done();' },
    ];
    const calls = {
      read: ['read_file', { path: 'f', offset: lines - 10 }],
      edit: edit('const value15000 = compute(15000);'),
      'loose edit': edit('    const value15001 = compute(15001);'),
      'missed edit': edit('const value15002 = calculate(15002);'),
    };
    const { model } = await runCalls([['list_dir', { path: '.' }], ...Object.values(calls)], {
      files: { f: text.join('') },
    });
    const label = `${Object.keys(calls).join(', ')}: ${lines.toLocaleString('en')} CRLF lines`;
    yield [label, gapsOf(model.requests).slice(1).map(ms).join(', ')];
  }
}
