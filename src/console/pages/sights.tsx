import type { JSX } from 'preact';
import { useQuery } from '../server/use-query.js';
import { Page } from '../ui/page.js';
import { Row, Rows } from '../ui/rows.js';
import { Badge, Empty, Pending } from '../ui/states.js';

const WHOSE: Partial<Record<string, string>> = {
  run: 'A run',
  draft: 'Being taught',
  login: 'A sign-in',
  req: 'Waits for you',
};

export function SightsPage(): JSX.Element {
  const query = useQuery('sights', {}, ['sights', 'requests']);
  // A page that waits is also shown under its request's id, and is listed as that alone.
  const sights = query.reply?.body.sights.filter(({ id, request_id = id }) => request_id === id);
  return (
    <Page title="Watch" lead="The pages that WBT has open now.">
      {!sights && <Pending query={query} />}
      {sights?.length === 0 && (
        <Empty icon="eye" title="No page is open">
          While a tool runs or is being taught, you can watch its page here.
        </Empty>
      )}
      {sights?.[0] && (
        <Rows>
          {sights.map(({ id, title, is_taken_over }) => (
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
      )}
    </Page>
  );
}
