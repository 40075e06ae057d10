import type { JSX } from 'preact';
import { Page } from '../components/page.js';
import { Empty, Pending } from '../components/states.js';
import { LiveView } from '../live/live-view.js';
import { useQuery } from '../server/use-query.js';
import { RunProgress } from './run-progress.js';

export function WatchPage({ id }: { id: string }): JSX.Element {
  const query = useQuery('live_pages', {}, ['live_pages']);
  const livePage = query.reply?.body.pages.find((candidate) => candidate.id === id);
  return (
    <Page title={livePage?.title ?? 'Watch'} parent={{ name: 'All pages', path: '/watch' }} isWide>
      {!query.reply && <Pending query={query} />}
      {livePage?.request_id && !id.startsWith('run_') && (
        <a href={`#/requests/${livePage.request_id}`}>This page waits for you. See what it needs</a>
      )}
      {livePage && <LiveView id={id} />}
      {query.reply && !livePage && (
        <Empty icon="eye" title="This page is not open">
          Its work has ended, or has not begun. If it opens, it appears here.
        </Empty>
      )}
      {id.startsWith('run_') && <RunProgress id={id} isWatched />}
    </Page>
  );
}
