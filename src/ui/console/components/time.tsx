import type { JSX } from 'preact';
import { useEffect, useState } from 'preact/hooks';

const MINUTE_MS = 60_000;
const HOUR_MS = 60 * MINUTE_MS;
const DAY_MS = 24 * HOUR_MS;
const relative = new Intl.RelativeTimeFormat('en', { numeric: 'auto' });

export function timeInWords(at: string): string {
  const ahead = new Date(at).getTime() - Date.now();
  const distance = Math.abs(ahead);
  if (distance < MINUTE_MS) return ahead > 5000 ? 'in under a minute' : 'just now';
  if (distance < HOUR_MS) return relative.format(Math.round(ahead / MINUTE_MS), 'minute');
  if (distance < DAY_MS) return relative.format(Math.round(ahead / HOUR_MS), 'hour');
  if (distance < 31 * DAY_MS) return relative.format(Math.round(ahead / DAY_MS), 'day');
  return `on ${new Date(at).toLocaleDateString(undefined, { dateStyle: 'medium' })}`;
}

/** "5 minutes ago", kept up to date, with the exact time under the pointer. */
export function Time({ at }: { at: string }): JSX.Element {
  const [, setNow] = useState(0);
  useEffect(() => {
    const timer = setInterval(() => setNow(Date.now()), MINUTE_MS / 2);
    return () => clearInterval(timer);
  }, []);
  return (
    <time dateTime={at} title={new Date(at).toLocaleString()}>
      {timeInWords(at)}
    </time>
  );
}
