import type { ButtonHTMLAttributes, ComponentChildren, JSX } from 'preact';
import { Icon, type IconName } from './icon.js';

interface Props extends ButtonHTMLAttributes<HTMLButtonElement> {
  tone?: 'plain' | 'primary' | 'danger' | 'destructive' | 'quiet';
  icon?: IconName;
}

export function Button({ tone = 'plain', icon, children, ...rest }: Props): JSX.Element {
  return (
    <button type="button" class={`button ${tone}`} {...rest}>
      {icon && <Icon name={icon} />}
      {children}
    </button>
  );
}

export function IconButton({ label, ...rest }: Props & { icon: IconName; label: string }): JSX.Element {
  return <Button class="button quiet square" aria-label={label} title={label} {...rest} />;
}

interface LinkProps extends Pick<Props, 'tone' | 'icon'> {
  path: string;
  children: ComponentChildren;
}

/** A link to a page of the console that looks like a button. */
export function LinkButton({ path, tone = 'plain', icon, children }: LinkProps): JSX.Element {
  return (
    <a class={`button ${tone}`} href={`#${path}`}>
      {icon && <Icon name={icon} />}
      {children}
    </a>
  );
}
