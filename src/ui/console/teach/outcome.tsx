import type { ComponentChildren, JSX } from 'preact';
import { Notice } from '../components/states.js';
import type { CreatorReply } from './types.js';
import { failedCheckOf, type Outcome } from './use-draft-editor.js';
import { plainly } from './wording.js';

export function Refusal({ reply, children }: { reply: CreatorReply; children?: ComponentChildren }): JSX.Element {
  const { message = '', errors = [], candidates, nearest } = reply;
  const seen = failedCheckOf(reply)?.seen ?? message;
  const others = errors.filter((error) => !seen.includes(error.message));
  const near = (candidates ?? nearest ?? []).slice(0, 5);
  return (
    <Notice tone="bad" title={plainly(seen)}>
      {others.map((error) => (
        <p key={error.field + error.message}>{[error.field, error.message].filter(Boolean).join(': ')}</p>
      ))}
      {near.length > 0 && <p>The page has: {plainly(near.join('; '))}</p>}
      {children}
    </Notice>
  );
}

const TITLES: Partial<Record<Outcome['action'], string>> = {
  sign_in: 'Signed in',
  test: 'The test passed. Nothing was sent.',
  set: 'Saved',
  demonstrate: 'The steps were worked out and tried. Nothing was sent again.',
};

export function OutcomeNotice({ action, reply }: Outcome): JSX.Element {
  if (!reply.ok) return <Refusal reply={reply} />;
  const seen = reply.checks.at(-1)?.seen;
  if (action === 'add_steps')
    return (
      <Notice tone="good" title={seen ? 'The step was added' : 'The steps were changed'}>
        {seen && plainly(seen)}
      </Notice>
    );
  return <Notice tone="good" title={TITLES[action] ?? plainly(reply.message ?? 'Done')} />;
}
