import type { JSX } from 'preact';
import { Facts } from '../components/facts.js';
import { Panel } from '../components/panel.js';
import type { Lesson } from './use-lesson.js';

export function SiteToolsPanel({ lesson: { draft } }: { lesson: Lesson }): JSX.Element | null {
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
