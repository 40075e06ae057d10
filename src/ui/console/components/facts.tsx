import type { JSX } from 'preact';

/** Names with their values, as text. One without a value is left out. */
export function Facts({ facts }: { facts: [name: string, value: unknown][] }): JSX.Element {
  return (
    <dl class="facts">
      {facts
        .filter(([, value]) => value !== undefined)
        .map(([name, value]) => (
          <div key={name}>
            <dt>{name}</dt>
            <dd>{typeof value === 'string' ? value : JSON.stringify(value, null, 2)}</dd>
          </div>
        ))}
    </dl>
  );
}
