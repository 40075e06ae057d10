import type { JSX } from 'preact';
import { LiveView } from '../live/live-view.js';
import { useQuery } from '../server/use-query.js';
import { Page } from '../ui/page.js';
import { Empty, Pending } from '../ui/states.js';
import { RunProgress } from './run-progress.js';

export function WatchPage({ id }: { id: string }): JSX.Element {
  const query = useQuery('sights', {}, ['sights']);
  const sight = query.reply?.body.sights.find((candidate) => candidate.id === id);
  return (
    <Page title={sight?.title ?? 'Watch'} parent={{ name: 'All pages', path: '/watch' }} isWide>
      {!query.reply && <Pending query={query} />}
      {sight?.request_id && !id.startsWith('run_') && (
        <a href={`#/requests/${sight.request_id}`}>This page waits for you. See what it needs</a>
      )}
      {sight && <LiveView id={id} />}
      {query.reply && !sight && (
        <Empty icon="eye" title="This page is not open">
          Its work has ended, or has not begun. If it opens, it appears here.
        </Empty>
      )}
      {id.startsWith('run_') && <RunProgress id={id} isWatched />}
    </Page>
  );
}
