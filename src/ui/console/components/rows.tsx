import { type ComponentChildren, type JSX, toChildArray } from 'preact';
import { Icon, type IconName } from './icon.js';
import { Time } from './time.js';

interface Props {
  /** Without one, it leads nowhere. */
  path?: string;
  icon: IconName;
  title: string;
  detail?: string;
  aside?: ComponentChildren;
}

/** Without a row, it is not drawn. */
export function Rows({ children }: { children: ComponentChildren }): JSX.Element | null {
  return toChildArray(children).length > 0 ? <ul class="card rows">{children}</ul> : null;
}

/** The end of a row: how its subject stands, and when it began. */
export function Badges({ at, children }: { at: string; children: ComponentChildren }): JSX.Element {
  return (
    <span class="badges">
      {children}
      <span class="hint">
        <Time at={at} />
      </span>
    </span>
  );
}

export function Row({ path, icon, title, detail, aside }: Props): JSX.Element {
  const Line = path ? 'a' : 'div';
  return (
    <li>
      <Line class={path ? undefined : 'unlinked'} href={path && `#${path}`}>
        <span class="tile">
          <Icon name={icon} />
        </span>
        <span class="row-text">
          <strong>{title}</strong>
          <span>{detail}</span>
        </span>
        {aside}
        <Icon name="forward" />
      </Line>
    </li>
  );
}
