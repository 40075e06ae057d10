import { useRef, useState } from 'preact/hooks';
import { asCallError, ask, type CallError } from '../server/client.js';
import type { Found, Indication } from './types.js';
import type { DraftEditor } from './use-draft-editor.js';

/** What has been pointed at. It is being examined while it has neither `found` nor `error`. */
export interface Choice {
  number: number;
  found?: Found;
  error?: CallError;
  /** Its box is no longer where it was. */
  hasMoved?: boolean;
}

export interface Choosing {
  choice?: Choice;
  choose(indication: Indication): Promise<void>;
  noteMove(): void;
  clear(): void;
}

export function useChoosing({ draft, place }: DraftEditor): Choosing {
  const [choice, setChoice] = useState<Choice>();
  const latest = useRef(0);
  async function choose(indication: Indication): Promise<void> {
    latest.current += 1;
    const number = latest.current;
    setChoice({ number });
    const step_id = place?.how === 'replace' ? place.id : undefined;
    const answer = await ask('draft_point', { draft_id: draft.draft_id, step_id, ...indication }).then(
      ({ body }) => ({ found: body }),
      (error) => ({ error: asCallError(error) }),
    );
    setChoice((last) => (last?.number === number ? { ...last, ...answer } : last));
  }
  return {
    choice,
    choose,
    noteMove: () => setChoice((last) => (last && !last.hasMoved ? { ...last, hasMoved: true } : last)),
    clear: () => setChoice(undefined),
  };
}
