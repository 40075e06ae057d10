import type { JSX } from 'preact';
import { Page } from '../components/page.js';
import { Row, Rows } from '../components/rows.js';
import { Badge, Empty, Pending } from '../components/states.js';
import { useQuery } from '../server/use-query.js';

const WHOSE: Partial<Record<string, string>> = {
  run: 'A run',
  draft: 'Being taught',
  login: 'A sign-in',
  req: 'Waits for you',
};

export function LivePagesPage(): JSX.Element {
  const query = useQuery('live_pages', {}, ['live_pages', 'requests']);
  // A page that waits is also shown under its request's id, and is listed as that alone.
  const livePages = query.reply?.body.pages.filter(({ id, request_id = id }) => request_id === id);
  return (
    <Page title="Watch" lead="The pages that WBT has open now.">
      {!livePages && <Pending query={query} />}
      {livePages?.length === 0 && (
        <Empty icon="eye" title="No page is open">
          While a tool runs or is being taught, you can watch its page here.
        </Empty>
      )}
      <Rows>
        {livePages?.map(({ id, title, is_taken_over }) => (
          <Row
            key={id}
            path={id.startsWith('req_') ? `/requests/${id}` : `/watch/${id}`}
            icon={is_taken_over ? 'pointer' : 'eye'}
            title={title}
            detail={WHOSE[id.split('_')[0] ?? ''] ?? 'An open page'}
            aside={is_taken_over && <Badge tone="warning">Needs you</Badge>}
          />
        ))}
      </Rows>
    </Page>
  );
}
