import { useEffect, useState } from 'preact/hooks';
import { asCallError, ask } from '../server/client.js';
import type { Query } from '../server/use-query.js';
import type { RunRecord } from '../tools/types.js';
import { isInDoubt } from './words.js';

const RUNNING_MS = 500;
const RESTING_MS = 2000;

function pauseAfter(run: RunRecord): number | undefined {
  if (run.finished_at) return isInDoubt(run) ? RESTING_MS : undefined;
  return run.status === 'waiting' ? RESTING_MS : RUNNING_MS;
}

/** Follows a run step by step, which no topic announces. Once it can no longer change, its data is not fetched again. */
export function useRun(id: string | undefined): Query<RunRecord> {
  const [state, setState] = useState<Omit<Query<RunRecord>, 'retry'> & { id?: string }>({});
  const [attempt, setAttempt] = useState(0);
  useEffect(() => {
    let isWanted = true;
    let timer: ReturnType<typeof setTimeout> | undefined;
    async function load(run_id: string): Promise<void> {
      let pause: number | undefined;
      try {
        const reply = await ask('run_record', { run_id });
        if (isWanted) setState({ id, reply });
        pause = pauseAfter(reply.body);
      } catch (thrown) {
        const error = asCallError(thrown);
        if (isWanted) setState((last) => ({ ...(last.id === id && last), id, error }));
        pause = error.code === 'server_unavailable' ? RESTING_MS : undefined;
      }
      if (isWanted && pause) timer = setTimeout(() => load(run_id), pause);
    }
    if (id) load(id);
    return () => {
      isWanted = false;
      clearTimeout(timer);
    };
  }, [id, attempt]);
  return { ...(state.id === id && state), retry: () => setAttempt((count) => count + 1) };
}
