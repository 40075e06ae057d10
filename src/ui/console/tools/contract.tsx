import type { JSX } from 'preact';
import { Facts } from '../components/facts.js';
import { Panel } from '../components/panel.js';
import { Pending } from '../components/states.js';
import { useQuery } from '../server/use-query.js';
import { InputList, Steps, Terms } from './outline.js';
import type { Tool } from './types.js';
import { labelOf } from './words.js';

const OUTPUT_TYPES: Record<string, string> = { text: 'Text', json: 'What another tool gives back' };

function outputInWords({ type, description }: Tool['outputs'][number]): string {
  return `${OUTPUT_TYPES[type] ?? `A ${type}`}${description ? `. ${description}` : ''}`;
}

export function Contract({ tool }: { tool: Tool }): JSX.Element {
  const query = useQuery('outline', { wbt: tool.id }, ['catalog']);
  if (!query.reply) return <Pending query={query} />;
  const outline = query.reply.body;
  const { inputs, outputs } = tool;
  return (
    <>
      <Panel title="In short">
        <Terms outline={outline} />
      </Panel>
      <Panel title="What it takes" lead={inputs.length === 0 && 'Nothing: it always does the same.'}>
        {inputs.length > 0 && <InputList inputs={outline.inputs} />}
      </Panel>
      {outputs.length > 0 && (
        <Panel title="What it gives back">
          <Facts facts={outputs.map((output) => [labelOf(output.name), outputInWords(output)])} />
        </Panel>
      )}
      <Panel title="Its steps">
        <Steps outline={outline} />
      </Panel>
    </>
  );
}
