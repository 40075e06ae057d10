import type { JSX } from 'preact';
import { ConfirmButton } from '../components/dialog.js';
import { Facts } from '../components/facts.js';
import { Notice } from '../components/states.js';
import { ask } from '../server/client.js';
import { actorInWords } from '../tools/words.js';
import type { AnswerProps } from './decision.js';
import { Verdicts } from './verdicts.js';

export function SiteToolAnswer({ request }: AnswerProps): JSX.Element {
  const { id, client, account, call, origins = [] } = request;
  return (
    <div class="card stack">
      <p>{actorInWords(client)} wants to call one of a site’s own tools. It may change something there.</p>
      {call?.cautions.map((caution) => (
        <Notice key={caution} tone="warning" title={caution} />
      ))}
      <Facts
        facts={[
          ['Page', call?.page],
          ['Account', account],
          ['The site says', call?.description],
          ['Input', call?.input],
        ]}
      />
      <Verdicts request={request} approval="Allow once" takesNote>
        <ConfirmButton
          label="Always allow"
          tone="plain"
          question={`Always allow “${call?.tool}”?`}
          onConfirm={() => ask('wbt_answer', { request_id: id, decision: 'always' })}
        >
          Assistants could then call it on {origins[0]} with any input, without asking, until the site changes the tool.
          You can take that back under Settings, Sites.
        </ConfirmButton>
      </Verdicts>
    </div>
  );
}
