/** Remembers answers until the current call into the page ends, during which the page cannot change. */
export function perLook<Key extends Node, Answer>(ask: (key: Key) => Answer): (key: Key) => Answer {
  const answers = new Map<Key, Answer>();
  return (key) => {
    if (answers.size === 0) queueMicrotask(() => answers.clear());
    if (!answers.has(key)) answers.set(key, ask(key));
    return answers.get(key) as Answer;
  };
}
