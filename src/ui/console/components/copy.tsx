import type { JSX } from 'preact';
import { useEffect, useRef, useState } from 'preact/hooks';
import { Button } from './button.js';

const SAID_MS = 2000;

/** Text to paste elsewhere. Where the browser keeps its clipboard to itself, the text is selected instead. */
export function CopyBox({ text, name }: { text: string; name: string }): JSX.Element {
  const code = useRef<HTMLElement>(null);
  const [said, setSaid] = useState<string>();
  useEffect(() => {
    const timer = said ? setTimeout(() => setSaid(undefined), SAID_MS) : undefined;
    return () => clearTimeout(timer);
  }, [said]);
  function select(): void {
    if (code.current) getSelection()?.selectAllChildren(code.current);
    setSaid('Selected');
  }
  return (
    <div class="copy-box">
      <code ref={code}>{text}</code>
      <Button
        icon={said ? 'check' : 'copy'}
        aria-live="polite"
        aria-label={`${said ?? 'Copy'} ${name}`}
        onClick={() => navigator.clipboard.writeText(text).then(() => setSaid('Copied'), select)}
      >
        {said ?? 'Copy'}
      </Button>
    </div>
  );
}
