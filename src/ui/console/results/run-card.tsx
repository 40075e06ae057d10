import type { JSX } from 'preact';
import { useEffect, useRef } from 'preact/hooks';
import { LinkButton } from '../components/button.js';
import { Notice, Pending } from '../components/states.js';
import { Parts } from '../runs/parts.js';
import type { Query } from '../server/use-query.js';
import type { RunRecord } from '../tools/types.js';
import { Collected } from './collected.js';
import { Outcome, RunActions } from './outcome.js';
import { Screenshot } from './screenshot.js';
import { isInDoubt } from './words.js';

interface Props {
  query: Query<RunRecord>;
  isWatched?: boolean;
  /** The form above it no longer has the values of this run. */
  isOutdated?: boolean;
  /** It has just been asked for, and is brought into view. */
  isNew?: boolean;
}

function wayOn(run: RunRecord): string {
  if (isInDoubt(run)) return 'Settle it';
  return run.half_done?.can_go_on ? 'Finish it' : 'See the details';
}

/** A run in short, under whatever began it. */
export function RunCard({ query, isWatched, isOutdated, isNew }: Props): JSX.Element {
  const card = useRef<HTMLElement>(null);
  const hasReply = query.reply !== undefined;
  const hasEnded = query.reply?.body.finished_at !== undefined;
  useEffect(() => {
    // The button that began it has been disabled or is gone. Whoever has moved on to a field stays there.
    const isTyping = document.activeElement?.matches('input, textarea, select');
    if (!isNew || isTyping || query.reply?.body.errors) return;
    card.current?.focus({ preventScroll: true });
    card.current?.scrollIntoView({ block: 'nearest' });
  }, [hasReply, hasEnded]);
  if (!query.reply) return <Pending query={query} />;
  const { body: run, image } = query.reply;
  return (
    <>
      <section
        ref={card}
        class="card stack run-card"
        tabIndex={-1}
        aria-label={run.dry_run ? 'The preview' : 'The run'}
      >
        {isOutdated && <Notice tone="warning" title="You have changed the values since." />}
        <Outcome run={run} />
        {image && run.finished_at && <Screenshot image={image} isPreview={run.status === 'previewed'} />}
        <div class="actions">
          <RunActions run={run} isWatched={isWatched} onChange={query.retry} />
          <LinkButton
            path={`/runs/${run.run_id}`}
            tone={isInDoubt(run) || run.half_done?.can_go_on ? 'primary' : 'plain'}
          >
            {wayOn(run)}
          </LinkButton>
        </div>
      </section>
      <Parts run={run} />
      <Collected run={run} />
    </>
  );
}
