import type { JSX } from 'preact';
import type { RequestView } from '../server/types.js';
import { Facts } from '../ui/facts.js';
import { Verdicts } from './verdicts.js';

export interface AnswerProps {
  request: RequestView;
  /** A JPEG in base64. */
  screenshot?: string;
}

export function DecisionAnswer({ request }: AnswerProps): JSX.Element {
  const { message, parameters = {}, account, origins } = request;
  return (
    <div class="card stack">
      <p class="message">{message}</p>
      <Facts facts={[['Account', account], ['Sites', origins?.join('\n')], ...Object.entries(parameters)]} />
      <Verdicts request={request} approval="Approve" />
    </div>
  );
}
