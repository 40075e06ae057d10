import type { JSX } from 'preact';
import { Button } from '../components/button.js';
import { Field } from '../components/fields.js';
import { Actions } from '../components/states.js';
import { goTo } from '../location.js';
import { ask } from '../server/client.js';
import { useAction } from '../server/use-action.js';
import { useKept } from '../tools/form/use-kept.js';

/** Adds a note to a problem, and shows it there. */
export function NoteForm({ id, isOpen }: { id: string; isOpen: boolean }): JSX.Element {
  const [{ text }, change] = useKept(`note.${id}`, () => ({ text: '' }));
  const { isBusy, error, perform } = useAction();
  const isHeld = isBusy || text.trim() === '';
  async function send(action: 'note' | 'resolve'): Promise<void> {
    await ask('wbt_problem', { action, problem_id: id, text });
    change((last) => ({ text: last.text === text ? '' : last.text }));
    goTo(`/problems/${id}`);
  }
  return (
    <div class="card stack">
      <Field label="A note" hint="Your assistants can read it.">
        {(ties) => (
          <textarea
            {...ties}
            rows={3}
            maxLength={10_000}
            value={text}
            onInput={({ currentTarget: { value } }) => change(() => ({ text: value }))}
          />
        )}
      </Field>
      <Actions error={error}>
        <Button tone="primary" disabled={isHeld} onClick={() => perform(() => send('note'))}>
          Add the note
        </Button>
        {isOpen && (
          <Button disabled={isHeld} onClick={() => perform(() => send('resolve'))}>
            Resolve with this note
          </Button>
        )}
      </Actions>
    </div>
  );
}
