import type { ComponentChildren, JSX } from 'preact';
import { useEffect, useLayoutEffect, useRef } from 'preact/hooks';
import { SharedValue, useShared } from '../shared-value.js';
import { Icon } from './icon.js';

/** How many requests wait, shown in the browser's tab. */
export const titleCount = new SharedValue(0);

interface Props {
  title: string;
  lead?: ComponentChildren;
  parent?: { name: string; path: string };
  isWide?: boolean;
  /** Buttons beside the heading. */
  actions?: ComponentChildren;
  children: ComponentChildren;
}

/** The frame of every screen. Arriving moves the keyboard's focus to its heading. */
export function Page({ title, lead, parent, isWide, actions, children }: Props): JSX.Element {
  const heading = useRef<HTMLHeadingElement>(null);
  const count = useShared(titleCount);
  useEffect(() => {
    document.title = `${count > 0 ? `(${count}) ` : ''}${title} · WBT`;
  }, [title, count]);
  useLayoutEffect(() => {
    scrollTo(0, 0);
    if (!document.activeElement?.closest('.page')) heading.current?.focus({ preventScroll: true });
  }, []);
  return (
    <div class={isWide ? 'page wide' : 'page'}>
      <div class="page-head">
        {parent && (
          <a class="parent" href={`#${parent.path}`}>
            <Icon name="back" />
            {parent.name}
          </a>
        )}
        <h1 ref={heading} tabIndex={-1}>
          {title}
        </h1>
        {lead && <p class="lead">{lead}</p>}
        {actions && <div class="actions">{actions}</div>}
      </div>
      {children}
    </div>
  );
}
