import type { JSX } from 'preact';
import { RunCard } from '../results/run-card.js';
import { useRun } from '../results/use-run.js';

export function RunProgress({ id, isWatched }: { id: string; isWatched?: boolean }): JSX.Element {
  return <RunCard query={useRun(id)} isWatched={isWatched} />;
}
