import type { JSX } from 'preact';
import { useEffect } from 'preact/hooks';
import { LinkButton } from '../components/button.js';
import { Page } from '../components/page.js';
import { Empty, Pending } from '../components/states.js';
import { replacePath } from '../location.js';
import { type Query, useQuery } from '../server/use-query.js';
import { DraftScreen, TEACH_HOME } from './draft-screen.js';

function Opening({
  title,
  query,
  ifMissing,
}: {
  title: string;
  query: Query<object>;
  ifMissing?: string;
}): JSX.Element {
  const { error } = query;
  const isFinal = error?.code === 'not_found' || error?.code === 'conflict';
  return (
    <Page title={title} parent={TEACH_HOME}>
      {isFinal ? (
        <Empty
          icon="alert"
          title="There is nothing to open here"
          actions={<LinkButton path="/tools">Go to the tools</LinkButton>}
        >
          {(error.code === 'not_found' && ifMissing) || error.message}
        </Empty>
      ) : (
        <Pending query={query} />
      )}
    </Page>
  );
}

export function DraftPage({ id }: { id: string }): JSX.Element {
  const query = useQuery('draft_record', { draft_id: id }, []);
  if (query.reply) return <DraftScreen first={query.reply.body} />;
  return <Opening title="Draft" query={query} ifMissing="This draft has been discarded, or is an assistant’s." />;
}

export function EditPage({ id }: { id: string }): JSX.Element {
  const query = useQuery('wbt_creator', { action: 'edit', wbt: id }, []);
  const draftId = query.reply?.body.draft_id;
  useEffect(() => {
    if (draftId) replacePath(`/teach/${draftId}`);
  }, [draftId]);
  return <Opening title={`Edit ${id}`} query={query} />;
}

export function RepairPage({ id }: { id: string }): JSX.Element {
  const query = useQuery('draft_repair', { run_id: id }, []);
  return query.reply ? <DraftPage id={query.reply.body.draft_id} /> : <Opening title="Repair" query={query} />;
}
