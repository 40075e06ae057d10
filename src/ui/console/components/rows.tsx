import type { ComponentChildren, JSX } from 'preact';
import { Icon, type IconName } from './icon.js';

interface Props {
  path: string;
  icon: IconName;
  title: string;
  detail?: string;
  aside?: ComponentChildren;
}

export function Rows({ children }: { children: ComponentChildren }): JSX.Element {
  return <ul class="card rows">{children}</ul>;
}

export function Row({ path, icon, title, detail, aside }: Props): JSX.Element {
  return (
    <li>
      <a href={`#${path}`}>
        <span class="tile">
          <Icon name={icon} />
        </span>
        <span class="row-text">
          <strong>{title}</strong>
          <span>{detail}</span>
        </span>
        {aside}
        <Icon name="forward" />
      </a>
    </li>
  );
}
