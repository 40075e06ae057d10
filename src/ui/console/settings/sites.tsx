import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { Button } from '../components/button.js';
import { ConfirmButton } from '../components/dialog.js';
import { Panel } from '../components/panel.js';
import { Empty, Pending } from '../components/states.js';
import { ask } from '../server/client.js';
import { useQuery } from '../server/use-query.js';
import { Entry, SettingsFrame } from './frame.js';
import { type Share, ShareForm } from './share-form.js';
import { titleOfClient } from './tokens.js';

function OfferedTools({ site }: { site: string }): JSX.Element {
  const query = useQuery('wbt_list_site_tools', { site, limit: 200 }, []);
  const tools = query.reply?.body.tools;
  if (!tools) return <Pending query={query} />;
  if (tools.length === 0) return <p>The page offers no tools.</p>;
  return (
    <ul class="entries">
      {tools.map(({ name, description, read_only }) => (
        <Entry key={name} title={name} detail={`${read_only ? 'Only reads' : 'May save'} · ${description}`} />
      ))}
    </ul>
  );
}

function SharedSite({ share, onChange }: { share: Share; onChange(): void }): JSX.Element {
  const { site, account, clients, always } = share;
  const [isOpen, setOpen] = useState(false);
  const as = account ? `Signed in as “${account}”` : 'Not signed in';
  return (
    <Panel
      title={new URL(site).host}
      lead={`${as}. Shared with: ${clients?.map(titleOfClient).join(', ') ?? 'all clients'}.`}
    >
      {always.length > 0 && (
        <ul class="entries">
          {always.map((tool) => (
            <Entry key={tool} title={tool} detail="Always allowed">
              <ConfirmButton
                label="Ask again"
                tone="plain"
                name={`Ask again for ${tool}`}
                question={`Have “${tool}” ask again?`}
                onConfirm={() => ask('site_ask', { site, tool })}
              >
                Each call then waits for you.
              </ConfirmButton>
            </Entry>
          ))}
        </ul>
      )}
      <details class="more" onToggle={(event) => setOpen(event.currentTarget.open)}>
        <summary>Its tools</summary>
        {isOpen && <OfferedTools site={site} />}
      </details>
      <div class="actions">
        <Button onClick={onChange}>Change</Button>
        <ConfirmButton
          label="Stop sharing"
          name={`Stop sharing ${site}`}
          question="Stop sharing this site?"
          onConfirm={() => ask('site_unshare', { site })}
        >
          Assistants no longer see its tools. Calls that wait for you are cancelled.
        </ConfirmButton>
      </div>
    </Panel>
  );
}

export function SitesPage(): JSX.Element {
  const query = useQuery('site_list', {}, ['settings', 'requests']);
  const [form, setForm] = useState<{ share?: Share }>();
  const sites = query.reply?.body.sites;
  const add = (
    <Button tone="primary" icon="plus" onClick={() => setForm({})}>
      Share a site
    </Button>
  );
  return (
    <SettingsFrame tab="/settings/sites">
      {!sites && <Pending query={query} />}
      {sites?.length === 0 && (
        <Empty icon="globe" title="No site is shared" actions={add}>
          Some sites offer tools of their own (WebMCP). Share one, and your assistants can use them with nothing to
          teach.
        </Empty>
      )}
      {sites?.[0] && (
        <div class="spread">
          <p class="lead">Assistants can use these sites’ own tools. One that may save asks you first.</p>
          {add}
        </div>
      )}
      {sites?.map((share) => (
        <SharedSite key={share.site} share={share} onChange={() => setForm({ share })} />
      ))}
      {form && <ShareForm share={form.share} onClose={() => setForm(undefined)} />}
    </SettingsFrame>
  );
}
