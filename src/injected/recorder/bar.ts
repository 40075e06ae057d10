import type { Mode } from './reports.js';

const BUTTONS: [Mode, label: string][] = [
  ['collect', 'Collect this'],
  ['proof', 'This proves it worked'],
  ['off', 'Done'],
];

const PROMPTS: Partial<Record<Mode, string>> = {
  collect: 'Click a value, or one row of a list',
  proof: 'Click what shows that it worked',
};

const STYLE = `
  .bar { position: fixed; left: 50%; bottom: 12px; translate: -50%; display: flex; align-items: center; gap: 6px;
    padding: 6px; border-radius: 12px; background: #171a23; color: #fff; font: 15px/1.2 system-ui, sans-serif;
    box-shadow: 0 2px 12px #0006; white-space: nowrap;
    box-sizing: border-box; width: max-content; max-width: calc(100% - 16px); flex-wrap: wrap; justify-content: center; }
  .bar.raised { bottom: auto; top: 12px; }
  @media (width < 680px) { .bar p { width: 100%; } }
  p { margin: 0; width: 270px; overflow: hidden; text-overflow: ellipsis; }
  p::before { content: ''; display: inline-block; width: 10px; height: 10px; margin: 0 8px; border-radius: 50%; background: #ff5a4f; }
  button { height: 36px; padding: 0 12px; border: 0; border-radius: 8px; background: #343a4c; color: inherit; font: inherit; cursor: pointer; }
  button[aria-pressed=true], .off { background: #2a50c8; }
  .outline { position: fixed; outline: 2px solid #2a50c8; background: #2a50c829; pointer-events: none; }`;

const SAID_MS = 2500;

/** The recorder's controls. They lie outside the body, in a closed shadow root, where no page script and no finder sees them. */
export class Bar {
  readonly host = document.createElement('div');
  /** Lets the end of a long page be scrolled clear of the bar. */
  private readonly room = document.createElement('div');
  private readonly outline = document.createElement('div');
  private readonly status = document.createElement('p');
  private readonly buttons = new Map<Mode, HTMLButtonElement>();
  private mode: Mode = 'record';

  /** A frame has the outline alone. */
  constructor(hasControls: boolean, onChoose: (mode: Mode) => void) {
    const root = this.host.attachShadow({ mode: 'closed' });
    const sheet = new CSSStyleSheet();
    sheet.replaceSync(STYLE);
    root.adoptedStyleSheets = [sheet];
    this.host.popover = 'manual';
    this.host.style.cssText = 'all: initial !important; position: fixed !important; z-index: 2147483647 !important';
    this.outline.className = 'outline';
    this.outline.hidden = true;
    root.append(this.outline);
    if (!hasControls) return;
    this.room.style.cssText = 'all: initial !important; display: block !important; height: 72px !important';
    const bar = Object.assign(document.createElement('div'), { className: 'bar', role: 'toolbar', ariaLabel: 'WBT' });
    const button = (textContent: string, act: () => void): HTMLButtonElement =>
      Object.assign(document.createElement('button'), {
        textContent,
        onclick: (event: Event) => event.isTrusted && act(),
      });
    for (const [mode, label] of BUTTONS) {
      this.buttons.set(
        mode,
        Object.assign(
          button(label, () => onChoose(this.mode === mode ? 'record' : mode)),
          { className: mode },
        ),
      );
    }
    const mover = Object.assign(
      button('↕', () => bar.classList.toggle('raised')),
      { ariaLabel: 'Move the bar' },
    );
    this.status.role = 'status';
    bar.append(this.status, ...this.buttons.values(), mover);
    root.append(bar);
  }

  askForOneField(): void {
    for (const [mode, button] of this.buttons) button.hidden = mode !== 'off';
    this.status.textContent = 'Fill in the one field';
  }

  /** Also puts it back, if the page has removed it. */
  show(mode: Mode): void {
    const { host, room } = this;
    if (mode !== this.mode || !this.status.textContent) this.status.textContent = PROMPTS[mode] ?? 'WBT is recording';
    if (mode !== this.mode) this.frame(undefined);
    this.mode = mode;
    for (const [other, button] of this.buttons) if (other !== 'off') button.ariaPressed = String(other === mode);
    if (mode === 'off') for (const part of [host, room]) part.remove();
    else if (!host.isConnected && document.body) {
      document.documentElement.append(room, host);
      host.showPopover();
    }
  }

  say(words: string): void {
    this.status.textContent = words;
    setTimeout(() => {
      if (this.status.textContent === words) this.status.textContent = 'WBT is recording';
    }, SAID_MS);
  }

  frame(element: Element | undefined): void {
    this.outline.hidden = !element;
    if (!element) return;
    const { x, y, width, height } = element.getBoundingClientRect();
    this.outline.style.cssText = `left: ${x}px; top: ${y}px; width: ${width}px; height: ${height}px`;
  }
}
