import type { JSX } from 'preact';
import { useRef } from 'preact/hooks';
import { Button } from '../components/button.js';
import { Icon } from '../components/icon.js';
import { useParameter } from '../location.js';
import type { Query } from '../server/use-query.js';

/** What the long lists share: a search box and pages, both kept in the address. */

export const PAGE_SIZE = 20;

interface Place {
  offset: number;
  turnTo(offset: number): void;
  /** A filter from the address. Changing it returns to the first page. */
  filter(parameter: [string, (value: string) => void]): [value: string, set: (value: string) => void];
}

export function usePlace(): Place {
  const [page, setPage] = useParameter('page');
  return {
    offset: /^[1-9]\d{0,6}$/.test(page) ? (Number(page) - 1) * PAGE_SIZE : 0,
    turnTo(offset) {
      setPage(offset > 0 ? String(offset / PAGE_SIZE + 1) : '');
      scrollTo(0, 0);
    },
    filter: ([value, set]) => [
      value,
      (next) => {
        setPage('');
        set(next);
      },
    ],
  };
}

/** While the answer to a changed search is on its way, the last one stays on the screen. */
export function useLastBody<Body extends object>({ reply, error }: Query<Body>): Body | undefined {
  const last = useRef<Body | undefined>(undefined);
  if (reply || error) last.current = reply?.body;
  return last.current;
}

export function SearchBox(props: { label: string; value: string; onChange(value: string): void }): JSX.Element {
  const { label, value, onChange } = props;
  return (
    <div class="field search-box">
      <Icon name="search" />
      <input
        type="search"
        aria-label={label}
        placeholder={label}
        maxLength={200}
        value={value}
        onInput={(event) => onChange(event.currentTarget.value)}
      />
    </div>
  );
}

interface PagerProps extends Pick<Place, 'offset' | 'turnTo'> {
  total: number;
  /** There are more than `total`. */
  isPartial?: boolean;
  size?: number;
}

export function Pager({ offset, total, isPartial, size = PAGE_SIZE, turnTo }: PagerProps): JSX.Element | null {
  if (offset === 0 && total <= size) return null;
  const lastOffset = Math.max(0, Math.ceil(total / size) - 1) * size;
  const [first, last, all] = [offset + 1, Math.min(offset + size, total), total].map((n) => n.toLocaleString('en'));
  return (
    <div class="spread">
      <span class="hint" role="status">
        {offset < total ? `${first}–${last} of ${isPartial ? 'over ' : ''}${all}` : 'There is nothing on this page.'}
      </span>
      <div class="actions">
        <Button disabled={offset === 0} onClick={() => turnTo(Math.min(offset - size, lastOffset))}>
          Previous
        </Button>
        <Button disabled={offset >= lastOffset} onClick={() => turnTo(offset + size)}>
          Next
        </Button>
      </div>
    </div>
  );
}
