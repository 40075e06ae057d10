import type { ComponentChildren, JSX } from 'preact';
import { Notice } from '../components/states.js';
import type { CreatorReply, Draft } from './types.js';
import { failedCheckOf, type Outcome } from './use-draft-editor.js';
import { LACKS, MENDS } from './wording.js';

export function Refusal({ reply, children }: { reply: CreatorReply; children?: ComponentChildren }): JSX.Element {
  const { message = '', errors = [], candidates, nearest, guidance } = reply;
  const seen = failedCheckOf(reply)?.seen ?? message;
  const others = errors.filter((error) => !seen.includes(error.message));
  const near = (candidates ?? nearest ?? []).slice(0, 5);
  const mend = guidance?.cause && MENDS[guidance.cause];
  return (
    <Notice tone="bad" title={seen}>
      {mend && <p>{mend}</p>}
      {others.map((error) => (
        <p key={error.field + error.message}>{[error.field, error.message].filter(Boolean).join(': ')}</p>
      ))}
      {near.length > 0 && <p>The page has: {near.join('; ')}</p>}
      {guidance?.moves.includes('settle') && (
        <p>
          Look at the site, then <a href={`#/runs/${guidance.run_id}`}>say what you found</a>.
        </p>
      )}
      {children}
    </Notice>
  );
}

const TITLES: Partial<Record<Outcome['action'], string>> = {
  sign_in: 'Signed in',
  test: 'The test passed. Nothing was sent.',
  set: 'Saved',
  undo: 'The last change was taken back.',
  demonstrate: 'The steps were worked out and tried. Nothing was sent again.',
};

export function OutcomeNotice({ action, reply, draft }: Outcome & { draft: Draft }): JSX.Element {
  const lack = action === 'publish' && draft.guidance.lacks && LACKS[draft.guidance.lacks];
  if (lack) return <Notice tone="bad" title={lack} />;
  if (!reply.ok) return <Refusal reply={reply} />;
  const { seen, first_row, last_row } = reply.checks.at(-1) ?? {};
  if (action === 'add_steps' || action === 'show_field')
    return (
      <Notice tone="good" title={seen ? 'The step was added' : 'The steps were changed'}>
        {seen}
        {first_row && <p>The first: {first_row}</p>}
        {last_row && <p>The last: {last_row}</p>}
      </Notice>
    );
  return (
    <Notice tone="good" title={TITLES[action] ?? reply.message ?? 'Done'}>
      {reply.leaves_submission &&
        'Its test submission stays saved on the site, and the same values will not be sent again.'}
    </Notice>
  );
}
