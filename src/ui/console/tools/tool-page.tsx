import type { JSX } from 'preact';
import { LinkButton } from '../components/button.js';
import { Page } from '../components/page.js';
import { Empty, Notice, Pending } from '../components/states.js';
import { Tabs } from '../components/tabs.js';
import { Time } from '../components/time.js';
import { useParameter } from '../location.js';
import { RunRows } from '../results/run-rows.js';
import { useQuery } from '../server/use-query.js';
import { FileForm } from './batch/file-form.js';
import { Contract } from './contract.js';
import { Manage } from './manage.js';
import { Revisions } from './revisions.js';
import { RunForm } from './run-form.js';
import { ToolBadges } from './tool-list.js';
import type { Tool } from './types.js';

export const TOOL_LIST = { name: 'Tools', path: '/tools' };

function LatestRuns({ tool }: { tool: Tool }): JSX.Element | null {
  const found = useQuery('runs', { wbt: tool.id, limit: 5 }, ['runs', 'requests']).reply?.body;
  if (!found?.total) return null;
  return (
    <>
      <div class="spread">
        <h2>Latest runs</h2>
        <a href={`#/runs?tool=${tool.name}`}>All its runs</a>
      </div>
      <RunRows runs={found.runs} />
    </>
  );
}

function Running({ tool }: { tool: Tool }): JSX.Element {
  return (
    <>
      <RunForm key={tool.id} tool={tool} />
      <LatestRuns tool={tool} />
    </>
  );
}

function RepairNotice({ tool }: { tool: Tool }): JSX.Element {
  const runs = useQuery('runs', { wbt: tool.id, only: 'went_wrong' }, ['runs']).reply?.body.runs;
  const broken = runs?.find(({ status, message }) => status === 'broken' && message === tool.health.problem);
  const { part, problem } = tool.health;
  if (part) {
    return (
      <Notice tone="warning" title="A tool that it uses needs repair">
        <p class="message">{problem}</p>
        <a href={`#/tools/${part}`}>Open {part}</a>
      </Notice>
    );
  }
  return (
    <Notice
      tone="warning"
      title={tool.health.misfit ? 'A tool that it uses was changed or removed' : 'The site no longer fits this tool'}
    >
      <p class="message">{broken?.seen ?? tool.health.problem}</p>
      <a href={broken ? `#/teach/repair/${broken.run_id}` : `#/teach/edit/${tool.name}`}>Repair it</a>
    </Notice>
  );
}

const TABS = [
  { key: '', name: 'Run', Screen: Running },
  { key: 'file', name: 'From a file', Screen: FileForm },
  { key: 'about', name: 'About', Screen: Contract },
  { key: 'revisions', name: 'Revisions', Screen: Revisions },
  { key: 'manage', name: 'Manage', Screen: Manage },
] as const;

export function ToolPage({ id }: { id: string }): JSX.Element {
  const query = useQuery('wbt_get', { wbt: id }, ['catalog', 'runs']);
  const [wanted] = useParameter('tab');
  const isMissing = query.error?.code === 'not_found';
  if (!query.reply || isMissing) {
    return (
      <Page title={id} parent={TOOL_LIST}>
        {isMissing ? (
          <Empty icon="tool" title="There is no tool of this name">
            It may have been renamed or removed.
          </Empty>
        ) : (
          <Pending query={query} />
        )}
      </Page>
    );
  }
  const tool = query.reply.body;
  const { key, Screen } = TABS.find((tab) => tab.key === wanted) ?? TABS[0];
  const pathOf = (tab: string): string => `/tools/${id}${tab && `?tab=${tab}`}`;
  const { last_success_at, problem } = tool.health;
  const edit = (
    <LinkButton path={`/teach/edit/${tool.name}`} icon="edit">
      Edit
    </LinkButton>
  );
  return (
    <Page title={tool.name} parent={TOOL_LIST} lead={tool.description} actions={edit}>
      <div class="actions">
        <ToolBadges tool={tool} />
        {last_success_at && (
          <span class="hint">
            Last worked <Time at={last_success_at} />
          </span>
        )}
      </div>
      {problem && <RepairNotice tool={tool} />}
      <Tabs label="This tool" tabs={TABS.map((tab) => [tab.name, pathOf(tab.key)] as const)} current={pathOf(key)} />
      <Screen tool={tool} />
    </Page>
  );
}
