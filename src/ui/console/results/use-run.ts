import { useEffect, useState } from 'preact/hooks';
import { asCallError, ask } from '../server/client.js';
import type { Topic } from '../server/types.js';
import { changedTopics } from '../server/updates.js';
import type { Query } from '../server/use-query.js';
import type { RunRecord } from '../tools/types.js';
import { isInDoubt } from './words.js';

const PAUSE_MS = 500;

/** Follows a run step by step, which no topic announces. Once it can no longer change, its data is not fetched again. */
export function useRun(id: string | undefined): Query<RunRecord> {
  const [state, setState] = useState<Omit<Query<RunRecord>, 'retry'> & { id?: string }>({});
  const [attempt, setAttempt] = useState(0);
  useEffect(() => {
    let isWanted = true;
    let timer: ReturnType<typeof setTimeout> | undefined;
    /** A run at rest changes only with an update, and a new connection is one. */
    function loadAgain(run_id: string, quietSince?: Topic[]): void {
      if (!isWanted) return;
      timer = setTimeout(
        () => (changedTopics.value === quietSince ? loadAgain(run_id, quietSince) : load(run_id)),
        PAUSE_MS,
      );
    }
    async function load(run_id: string): Promise<void> {
      const lastUpdate = changedTopics.value;
      try {
        const reply = await ask('run_record', { run_id });
        if (isWanted) setState({ id, reply });
        const { status, finished_at } = reply.body;
        if (!finished_at || isInDoubt(reply.body)) loadAgain(run_id, status === 'running' ? undefined : lastUpdate);
      } catch (thrown) {
        const error = asCallError(thrown);
        if (isWanted) setState((last) => ({ ...(last.id === id && last), id, error }));
        if (error.code === 'server_unavailable') loadAgain(run_id);
      }
    }
    if (id) load(id);
    return () => {
      isWanted = false;
      clearTimeout(timer);
    };
  }, [id, attempt]);
  return { ...(state.id === id && state), retry: () => setAttempt((count) => count + 1) };
}
