import type { JSX } from 'preact';
import { useEffect, useRef, useState } from 'preact/hooks';
import { TextField } from '../components/fields.js';
import { Pending } from '../components/states.js';
import type { BodyOf } from '../server/types.js';
import { useQuery } from '../server/use-query.js';
import type { Indication } from './types.js';

type Thing = BodyOf<'draft_things'>['things'][number];

interface Props {
  draftId: string;
  choose(indication: Indication): void;
}

export const KIND_WORDS: Record<Thing['kind'], string> = {
  field: 'Field',
  button: 'Button',
  link: 'Link',
  table: 'Table',
  text: 'Text',
};
const TYPING_PAUSE_MS = 200;

function ThingList({ label, things, choose }: { label: string; things: Thing[] } & Pick<Props, 'choose'>): JSX.Element {
  return (
    <ul class="teach-things" aria-label={label}>
      {things.map(({ ref, kind, name, detail }) => (
        <li key={ref}>
          <button type="button" onClick={() => choose({ ref })}>
            <span class="hint">{KIND_WORDS[kind]} </span>
            <span>
              {name} {detail && <span class="hint">{detail}</span>}
            </span>
          </button>
        </li>
      ))}
    </ul>
  );
}

/** What the page has, for choosing without a pointer. */
export function Things({ draftId, choose }: Props): JSX.Element {
  const [typed, setTyped] = useState('');
  const [sought, setSought] = useState('');
  const box = useRef<HTMLDivElement>(null);
  useEffect(() => box.current?.querySelector('input')?.focus(), []);
  useEffect(() => {
    const timer = setTimeout(() => setSought(typed), TYPING_PAUSE_MS);
    return () => clearTimeout(timer);
  }, [typed]);
  const query = useQuery('draft_things', { draft_id: draftId, q: sought }, []);
  const things = typed === sought ? query.reply?.body.things : undefined;
  return (
    <div ref={box} class="stack">
      <TextField
        label="Find on the page"
        hint="Any text of the page can be found, a table's cells too."
        type="search"
        value={typed}
        onChange={setTyped}
      />
      {!things && <Pending query={query} />}
      {things?.length === 0 && <p role="status">The page has nothing like that.</p>}
      {things?.[0] && <ThingList label="On the page" things={things} choose={choose} />}
    </div>
  );
}

/** The things that a broken run named as closest, as far as the page still has them. */
export function Nearest({ draftId, summaries, choose }: Props & { summaries: string[] }): JSX.Element | null {
  const things = useQuery('draft_things', { draft_id: draftId }, []).reply?.body.things ?? [];
  const nearest = new Set(summaries.flatMap((summary) => things.filter((thing) => summary.startsWith(thing.summary))));
  if (nearest.size === 0) return null;
  return (
    <>
      <h3>Or is it one of these?</h3>
      <ThingList label="Nearest on the page" things={[...nearest]} choose={choose} />
    </>
  );
}
