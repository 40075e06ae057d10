import { useRef, useState } from 'preact/hooks';
import { token } from '../../server/credential.js';

token.listen(() => {
  if (!token.value) sessionStorage.clear();
});

export function keep(name: string, state: object): void {
  sessionStorage.setItem(`wbt.${name}`, JSON.stringify(state));
}

/** State that outlasts a reload of its tab. A change is stored before `change` returns. */
export function useKept<State extends object>(
  name: string,
  fresh: () => State,
): [state: State, change: (how: (state: State) => Partial<State>) => void] {
  const [state, setState] = useState<State>(() => ({
    ...fresh(),
    ...JSON.parse(sessionStorage.getItem(`wbt.${name}`) ?? '{}'),
  }));
  const latest = useRef(state);
  function change(how: (state: State) => Partial<State>): void {
    latest.current = { ...latest.current, ...how(latest.current) };
    setState(latest.current);
    keep(name, latest.current);
  }
  return [state, change];
}
