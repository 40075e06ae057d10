import type { JSX } from 'preact';
import { LinkButton } from '../components/button.js';
import { Page } from '../components/page.js';
import { Row, Rows } from '../components/rows.js';
import { Badge, Empty, Pending } from '../components/states.js';
import { useParameter } from '../location.js';
import { useQuery } from '../server/use-query.js';
import { PAGE_SIZE, Pager, SearchBox, useLastBody, usePlace } from './listing.js';
import type { ToolSummary } from './types.js';
import { HEALTH, MODES } from './words.js';

export function ToolBadges({ tool }: { tool: ToolSummary }): JSX.Element {
  const health = HEALTH[tool.health.status];
  return (
    <span class="badges">
      {tool.pinned && <Badge tone="neutral">Pinned</Badge>}
      <Badge tone="neutral">{MODES[tool.wbt_automation_mode].name}</Badge>
      <Badge tone={health.tone}>{health.name}</Badge>
    </span>
  );
}

export function ToolList(): JSX.Element {
  const place = usePlace();
  const [q, setQ] = place.filter(useParameter('q'));
  const query = useQuery('wbt_list', { q, limit: PAGE_SIZE, offset: place.offset }, ['catalog', 'runs']);
  const found = useLastBody(query);
  const hasNone = query.reply?.body.total === 0 && !q;
  const actions = (
    <>
      <LinkButton path="/import" icon="upload">
        Import
      </LinkButton>
      <LinkButton path="/teach" icon="plus" tone="primary">
        Teach a tool
      </LinkButton>
    </>
  );
  return (
    <Page title="Tools" lead="The chores that WBT has been taught." actions={!hasNone && actions}>
      {!hasNone && <SearchBox label="Search the tools" value={q} onChange={setQ} />}
      {!found && <Pending query={query} />}
      {hasNone && (
        <Empty icon="tool" title="There are no tools yet" actions={actions}>
          Show WBT a chore on a website once. After that, you or your assistant can run it in one step.
        </Empty>
      )}
      {found?.total === 0 && q && (
        <Empty icon="search" title="No tool matches">
          Try other words, such as the name of a field or of the site.
        </Empty>
      )}
      <Rows>
        {found?.wbts.map((tool) => (
          <Row
            key={tool.id}
            path={`/tools/${tool.name}`}
            icon={tool.wbt_type === 'getting_data' ? 'table' : 'edit'}
            title={tool.name}
            detail={tool.description}
            aside={<ToolBadges tool={tool} />}
          />
        ))}
      </Rows>
      {found && <Pager {...place} total={found.total} />}
    </Page>
  );
}
