import type { ComponentChildren, JSX } from 'preact';
import { useEffect, useLayoutEffect, useState } from 'preact/hooks';
import { Confirmation } from './components/dialog.js';
import { Icon } from './components/icon.js';
import { Page, titleCount } from './components/page.js';
import { Empty, Loading, Notice } from './components/states.js';
import { path } from './location.js';
import type { Section } from './routes.js';
import { routeOf, SECTIONS, SIDE_SECTIONS, WATCH } from './routes.js';
import { signOut } from './server/client.js';
import { followUpdates, isCutOff } from './server/updates.js';
import { useQuery } from './server/use-query.js';
import { useShared } from './shared-value.js';
import { StoppedNotice } from './stopped.js';
import { offerTools } from './web-mcp/offering.js';
import { useFirstVisit } from './welcome/first-visit.js';

interface EntryProps {
  section: Section;
  current?: Section;
  children: ComponentChildren;
}

function Entry({ section, current, children }: EntryProps): JSX.Element {
  return (
    <a
      class="entry"
      href={`#${section.path}`}
      title={section.name}
      aria-current={section === current ? 'page' : undefined}
    >
      <Icon name={section.icon} />
      <span class="entry-name">{section.name}</span>
      {children}
    </a>
  );
}

function Navigation({ current }: { current?: Section }): JSX.Element {
  const waiting = useQuery('inbox', {}, ['requests', 'runs', 'catalog']).reply?.body.total ?? 0;
  useEffect(() => titleCount.set(waiting), [waiting]);
  return (
    <nav aria-label="Sections">
      {SECTIONS.map((section) => (
        <Entry key={section.path} section={section} current={current}>
          {section.path === '/' && waiting > 0 && <span class="count">{waiting}</span>}
        </Entry>
      ))}
    </nav>
  );
}

function SideEntries({ current }: { current?: Section }): JSX.Element {
  const isPageOpen = useQuery('live_pages', {}, ['live_pages']).reply?.body.pages[0] !== undefined;
  const [isLeaving, setLeaving] = useState(false);
  return (
    <div class="side-entries">
      {SIDE_SECTIONS.map((section) => (
        <Entry key={section.path} section={section} current={current}>
          {section === WATCH && isPageOpen && <span class="live-dot" role="img" aria-label="(a page is open)" />}
        </Entry>
      ))}
      <button type="button" class="entry" title="Sign out" onClick={() => setLeaving(true)}>
        <Icon name="leave" />
        <span class="entry-name">Sign out</span>
      </button>
      {isLeaving && (
        <Confirmation
          label="Sign out"
          question="Sign this browser out?"
          tone="primary"
          onConfirm={signOut}
          onClose={() => setLeaving(false)}
        >
          Your tools keep working. To come back you need a new link, from <code>wbt open</code>.
        </Confirmation>
      )}
    </div>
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
  const isDeciding = useFirstVisit();
  useLayoutEffect(offerTools, []);
  useEffect(followUpdates, []);
  return (
    <div class="shell">
      <header class="masthead">
        <a class="brand" href="#/">
          <img src="/icon.svg" alt="" width={28} height={28} />
          <span class="entry-name">WBT</span>
        </a>
        <Navigation current={route?.section} />
        <SideEntries current={route?.section} />
      </header>
      <main>
        {isOffline && (
          <Notice tone="warning" title="WBT is not running">
            What you see may be out of date. Start it with <code>wbt open</code>; this page connects again by itself.
          </Notice>
        )}
        <StoppedNotice />
        {isDeciding ? <Loading /> : (route?.page ?? <NoSuchPage />)}
      </main>
    </div>
  );
}
