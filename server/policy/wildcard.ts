import { piecesOf } from './act.ts';

/** Whether `text` is the pieces in order, with anything between them. It never backtracks. */
function spans(pieces: string[], text: string): boolean {
  const first = pieces[0] ?? '';
  if (pieces.length === 1) return text === first;
  const last = pieces.at(-1) ?? '';
  if (!text.startsWith(first) || !text.endsWith(last)) return false;
  let at = first.length;
  for (const piece of pieces.slice(1, -1)) {
    at = text.indexOf(piece, at);
    if (at < 0) return false;
    at += piece.length;
  }
  return at <= text.length - last.length;
}

/** `*` is any text. */
export const matchesWildcard = (pattern: string, text: string): boolean =>
  spans(pattern.split('*'), text);

export type Match = 'yes' | 'maybe' | 'no';

/** `maybe` when it depends on what the holes in `text` turn out to be. */
export function matchWithHoles(pattern: string, text: string): Match {
  const wanted = pattern.split('*');
  if (spans(wanted, text)) return 'yes';
  const known = piecesOf(text);
  if (known.length === 1) return 'no';
  if (wanted.length === 1) return spans(known, pattern) ? 'maybe' : 'no';
  // With a gap on each side, the middles can always be fitted in. Only the ends can clash.
  const [start = '', knownStart = ''] = [wanted[0], known[0]];
  const [end = '', knownEnd = ''] = [wanted.at(-1), known.at(-1)];
  const startsAgree = start.startsWith(knownStart) || knownStart.startsWith(start);
  return startsAgree && (end.endsWith(knownEnd) || knownEnd.endsWith(end)) ? 'maybe' : 'no';
}

export function best(matches: Match[]): Match {
  if (matches.includes('yes')) return 'yes';
  return matches.includes('maybe') ? 'maybe' : 'no';
}

export function worst(matches: Match[]): Match {
  if (matches.includes('no')) return 'no';
  return matches.includes('maybe') ? 'maybe' : 'yes';
}
