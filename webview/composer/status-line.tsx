import type { VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { Icon } from '../controls/icon.tsx';
import { type Activity, describeActivity, formatDuration } from '../state/activity.ts';
import type { Transcript } from '../state/transcript.ts';

const TICK_MS = 250;

const ICONS: Record<Activity['kind'], string> = {
  working: 'loading',
  approval: 'bell-dot',
  retry: 'warning',
};

interface StatusLineProps {
  transcript: Transcript;
  clockOffsetMs: number;
}

export function StatusLine({ transcript, clockOffsetMs }: StatusLineProps): VNode {
  const [, tick] = useState(0);
  useEffect(() => {
    const timer = setInterval(() => tick(Date.now()), TICK_MS);
    return () => clearInterval(timer);
  }, []);

  const now = Date.now() + clockOffsetMs;
  const { kind, text } = describeActivity(transcript, now);
  const seconds = Math.max(Math.floor((now - (transcript.turn?.startedAt ?? now)) / 1000), 0);
  return (
    <p class={`status-line ${kind}`}>
      <Icon name={ICONS[kind]} />
      <span class="activity">{text}</span>
      {kind === 'working' && <span>{formatDuration(seconds)}</span>}
    </p>
  );
}
