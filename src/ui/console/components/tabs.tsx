import type { JSX } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';

interface Props {
  label: string;
  tabs: readonly (readonly [name: string, path: string])[];
  /** The path of the one that is shown. */
  current: string;
}

/** Links between the sibling pages of one subject. */
export function Tabs({ label, tabs, current }: Props): JSX.Element {
  const strip = useRef<HTMLElement>(null);
  useLayoutEffect(() => {
    strip.current?.querySelector('[aria-current]')?.scrollIntoView({ block: 'nearest', inline: 'center' });
  }, [current]);
  return (
    <nav ref={strip} class="tabs" aria-label={label}>
      {tabs.map(([name, path]) => (
        <a key={path} class="tab" href={`#${path}`} aria-current={path === current ? 'page' : undefined}>
          {name}
        </a>
      ))}
    </nav>
  );
}
