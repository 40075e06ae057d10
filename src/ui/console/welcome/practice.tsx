import type { JSX } from 'preact';
import { Button, LinkButton } from '../components/button.js';
import { ConfirmButton } from '../components/dialog.js';
import { Panel } from '../components/panel.js';
import { Row, Rows } from '../components/rows.js';
import { Badge, ErrorNotice, Pending } from '../components/states.js';
import { ask } from '../server/client.js';
import type { BodyOf } from '../server/types.js';
import { useAction } from '../server/use-action.js';
import { useQuery } from '../server/use-query.js';

function Running({ site, wbts }: Required<BodyOf<'practice_get'>>): JSX.Element {
  const { url, form_url, account, username, password } = site;
  return (
    <>
      <Rows>
        {wbts.map(({ name, description }) => (
          <Row key={name} path={`/tools/${name}`} icon="play" title={name} detail={description} />
        ))}
        <Row
          path={`/teach?${new URLSearchParams({ url: form_url, account })}`}
          icon="pointer"
          title="Teach one yourself"
          detail="Point at the fields of the shop’s order form."
        />
      </Rows>
      <div class="spread">
        <p class="hint">
          On WBT’s computer you can{' '}
          <a href={url} target="_blank" rel="noreferrer">
            visit the shop
          </a>{' '}
          as <code>{username}</code>, with the password <code>{password}</code>.
        </p>
        <ConfirmButton
          label="Remove"
          name="Remove the practice shop"
          question="Remove the practice shop?"
          onConfirm={() => ask('practice_set', { running: false })}
        >
          Its account goes with it, and so do the tools that work on it:{' '}
          {wbts.map(({ name }) => name).join(', ') || 'none'}.
        </ConfirmButton>
      </div>
    </>
  );
}

export function Practice(): JSX.Element {
  const query = useQuery('practice_get', {}, ['settings', 'catalog']);
  const { isBusy, error, perform } = useAction();
  const { site, wbts = [] } = query.reply?.body ?? {};
  return (
    <Panel
      title="Try it on the practice shop"
      lead="A small order book that runs on your own computer, with two tools ready to run. Nothing in it is real."
      aside={site && <Badge tone="good">Running</Badge>}
    >
      {!query.reply && <Pending query={query} />}
      <ErrorNotice error={error} />
      {site && <Running site={site} wbts={wbts} />}
      {query.reply && !site && (
        <div class="actions">
          <Button
            tone="primary"
            icon="play"
            disabled={isBusy}
            onClick={() => perform(() => ask('practice_set', { running: true }))}
          >
            Start the practice shop
          </Button>
          <LinkButton path="/teach">Teach a real chore</LinkButton>
        </div>
      )}
    </Panel>
  );
}
