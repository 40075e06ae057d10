import type { JSX } from 'preact';
import { LiveView } from '../live/live-view.js';
import type { AnswerProps } from './decision.js';
import { Verdicts } from './verdicts.js';

export function TakeoverAnswer({ request }: AnswerProps): JSX.Element {
  return (
    <>
      <div class="card briefing">
        <p class="message">{request.message}</p>
        <div class="stack">
          <Verdicts request={request} approval="I have finished" />
        </div>
      </div>
      <LiveView id={request.id} />
    </>
  );
}
