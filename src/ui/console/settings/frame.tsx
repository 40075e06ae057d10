import type { ComponentChildren, JSX } from 'preact';
import { Page } from '../components/page.js';
import { Tabs } from '../components/tabs.js';

const TABS = [
  ['Accounts', '/settings/accounts'],
  ['Sites', '/settings/sites'],
  ['Clients', '/settings/clients'],
  ['Devices', '/settings/devices'],
  ['General', '/settings/general'],
] as const;

export function SettingsFrame(props: { tab: (typeof TABS)[number][1]; children: ComponentChildren }): JSX.Element {
  return (
    <Page title="Settings">
      <Tabs label="Settings" tabs={TABS} current={props.tab} />
      {props.children}
    </Page>
  );
}

interface EntryProps {
  title: ComponentChildren;
  detail?: ComponentChildren;
  children?: ComponentChildren;
}

/** A line of a `<ul class="entries">`, with its buttons. */
export function Entry({ title, detail, children }: EntryProps): JSX.Element {
  return (
    <li>
      <div class="entry-words">
        <strong>{title}</strong>
        {detail && <span class="hint">{detail}</span>}
      </div>
      <div class="actions">{children}</div>
    </li>
  );
}
