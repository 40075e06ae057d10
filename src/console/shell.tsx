import type { JSX } from 'preact';
import { useEffect } from 'preact/hooks';
import { path } from './location.js';
import { routeOf, SECTIONS } from './routes.js';
import type { Section } from './section.js';
import { signOut } from './server/client.js';
import { followUpdates, isCutOff } from './server/updates.js';
import { useAction } from './server/use-action.js';
import { useQuery } from './server/use-query.js';
import { useShared } from './shared-value.js';
import { Button } from './ui/button.js';
import { Icon } from './ui/icon.js';
import { Page, titleCount } from './ui/page.js';
import { Empty, ErrorNotice, Notice } from './ui/states.js';

function Navigation({ current }: { current?: Section }): JSX.Element {
  const waiting = useQuery('wbt_requests', {}, ['requests', 'runs']).reply?.body.requests.length ?? 0;
  useEffect(() => titleCount.set(waiting), [waiting]);
  return (
    <nav aria-label="Sections">
      {SECTIONS.map((section) => (
        <a key={section.path} href={`#${section.path}`} aria-current={section === current ? 'page' : undefined}>
          <Icon name={section.icon} />
          {section.name}
          {section.path === '/' && waiting > 0 && <span class="count">{waiting}</span>}
        </a>
      ))}
    </nav>
  );
}

function NoSuchPage(): JSX.Element {
  return (
    <Page title="No such page">
      <Empty icon="alert" title="The console has nothing at this address">
        <a href="#/">Go to the inbox</a>
      </Empty>
    </Page>
  );
}

export function Shell(): JSX.Element {
  const route = routeOf(useShared(path));
  const isOffline = useShared(isCutOff);
  const leaving = useAction();
  useEffect(followUpdates, []);
  return (
    <div class="shell">
      <header class="masthead">
        <a class="brand" href="#/">
          <img src="/icon.svg" alt="" width={28} height={28} />
          WBT
        </a>
        <Navigation current={route?.section} />
        <Button tone="quiet" icon="leave" onClick={() => leaving.perform(signOut)}>
          Sign out
        </Button>
      </header>
      <main>
        {isOffline && (
          <Notice tone="warning" title="WBT is not running">
            What you see may be out of date. Start it with <code>wbt open</code>; this page connects again by itself.
          </Notice>
        )}
        <ErrorNotice error={leaving.error} />
        {route?.page ?? <NoSuchPage />}
      </main>
    </div>
  );
}
