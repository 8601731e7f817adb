import { useLayoutEffect, useRef } from 'preact/hooks';
import { type Transcript, unfinishedCalls } from '../state/transcript.ts';

/** Calls back when every card that waited for the person has gone. */
export function useAllAnswered(transcript: Transcript, listener: () => void): void {
  const waiting = unfinishedCalls(transcript).flatMap(({ call, approval }) =>
    approval ? [call.callId] : [],
  );
  const waited = useRef(waiting);
  useLayoutEffect(() => {
    if (waited.current.length > 0 && !waited.current.some((id) => waiting.includes(id))) listener();
    waited.current = waiting;
  }, [waiting.join()]);
}
