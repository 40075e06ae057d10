import { useEffect, useState } from 'preact/hooks';
import { asCallError, ask, type CallError } from './client.js';
import type { ArgumentsOf, BodyOf, OperationName, Reply, Topic } from './types.js';
import { changedTopics } from './updates.js';

/** Loading while it has neither a reply nor an error. */
export interface Query<Body extends object> {
  reply?: Reply<Body>;
  error?: CallError;
  retry(): void;
}

/**
 * Asks an operation, and again whenever one of `topics` changes. The last reply stays until the next is there, also
 * through an error, so that an update never takes a half-filled form off the screen.
 */
export function useQuery<Name extends OperationName>(
  name: Name,
  args: ArgumentsOf<Name>,
  topics: Topic[],
): Query<BodyOf<Name>> {
  const key = JSON.stringify([name, args, topics]);
  const [state, setState] = useState<{ key: string; reply?: Reply<BodyOf<Name>>; error?: CallError }>({ key });
  const [attempt, setAttempt] = useState(0);

  useEffect(() => {
    // Each letter typed into a search would otherwise leave one more search running on the server.
    const unwanted = new AbortController();
    const { signal } = unwanted;
    let isLoading = false;
    let isStale = false;
    async function load(): Promise<void> {
      isStale = isLoading;
      if (isLoading) return;
      isLoading = true;
      try {
        const reply = await ask(name, args, signal);
        if (!signal.aborted) setState({ key, reply });
      } catch (error) {
        if (!signal.aborted) setState((last) => ({ ...(last.key === key && last), key, error: asCallError(error) }));
      }
      isLoading = false;
      if (isStale && !signal.aborted) load();
    }
    load();
    const stopListening = changedTopics.listen(() => {
      if (changedTopics.value.some((topic) => topics.includes(topic))) load();
    });
    return () => {
      unwanted.abort();
      stopListening();
    };
  }, [key, attempt]);

  return { ...(state.key === key && state), retry: () => setAttempt(attempt + 1) };
}
