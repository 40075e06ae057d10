import type { JSX } from 'preact';
import { useEffect } from 'preact/hooks';
import { LinkButton } from '../components/button.js';
import { Icon, type IconName } from '../components/icon.js';
import { Page } from '../components/page.js';
import { Panel } from '../components/panel.js';
import { noteWelcomed } from './first-visit.js';
import { Practice } from './practice.js';

const IDEAS: [icon: IconName, title: string, words: string][] = [
  ['pointer', 'Teach it once', 'Point at the fields of a live page, or describe the chore to your assistant.'],
  ['play', 'Run it any time', 'A real browser does the steps, signed in as you, and reports what it saw.'],
  ['inbox', 'Stay in charge', 'Approvals and codes wait in your inbox. No assistant sees a password.'],
];

export function WelcomePage(): JSX.Element {
  useEffect(noteWelcomed, []);
  return (
    <Page
      title="Welcome to WBT"
      lead="WBT turns a chore on a website, such as filling in a form or reading a table, into a tool that you or your assistant can run."
    >
      <ol class="ideas">
        {IDEAS.map(([icon, title, words]) => (
          <li key={title} class="card">
            <span class="tile">
              <Icon name={icon} />
            </span>
            <h2>{title}</h2>
            <p class="lead">{words}</p>
          </li>
        ))}
      </ol>
      <Practice />
      <Panel
        title="Connect your assistant"
        lead="Claude, Cursor, VS Code or any other MCP client."
        aside={<LinkButton path="/settings/clients">Connect</LinkButton>}
      />
    </Page>
  );
}
