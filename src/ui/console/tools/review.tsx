import type { JSX } from 'preact';
import { Panel } from '../components/panel.js';
import { Notice } from '../components/states.js';
import { Differences, InputList, Steps, Terms } from './outline.js';
import type { Outline } from './types.js';

/** All that a WBT would do, for the owner to read before saying yes. */
export function Review({ outline }: { outline: Outline }): JSX.Element {
  return (
    <>
      {outline.warnings?.map((warning) => (
        <Notice key={warning} tone="warning" title={warning} />
      ))}
      {outline.differences && (
        <Panel title="What would change">
          <Differences differences={outline.differences} />
        </Panel>
      )}
      <Panel title={outline.name} lead={outline.description}>
        <Terms outline={outline} />
      </Panel>
      {outline.inputs.length > 0 && (
        <Panel title="What it takes">
          <InputList inputs={outline.inputs} />
        </Panel>
      )}
      <Panel title="Its steps">
        <Steps outline={outline} />
      </Panel>
    </>
  );
}
