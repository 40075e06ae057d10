import type { ButtonHTMLAttributes, JSX } from 'preact';
import { Icon, type IconName } from './icon.js';

interface Props extends ButtonHTMLAttributes<HTMLButtonElement> {
  tone?: 'plain' | 'primary' | 'danger' | 'quiet';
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
