import type { JSX } from 'preact';
import { Facts } from '../components/facts.js';
import { Panel } from '../components/panel.js';
import type { DraftEditor } from './use-draft-editor.js';

export function SiteToolsPanel({ editor: { draft } }: { editor: DraftEditor }): JSX.Element | null {
  if (!draft.site_tools) return null;
  return (
    <Panel title="This site has tools of its own" lead="If one does this job, it is steadier than clicks.">
      <Facts facts={draft.site_tools.map(({ name, description }) => [name, description])} />
      <p>
        <a href="#/settings/sites">Share the site</a>, and your assistant can call them, or save a tool that does.
      </p>
    </Panel>
  );
}
