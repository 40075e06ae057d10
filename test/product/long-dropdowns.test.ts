import { expect, test } from 'vitest';
import { definitionOf, fill, navigate, submit, useSharedWbt, useSite } from '../support/fixtures.js';
import { startSite } from '../support/site.js';

const wbt = useSharedWbt({ settings: { step_seconds: 5 } });
const site = await useSite(startSite());

/** A dropdown of 60 rooms with no search box, of which five fit in view. */
const rooms = (script) => `<form method="post"><p><span id="name">Room</span>
<button type="button" id="face" role="combobox" aria-labelledby="name" aria-controls="list" aria-expanded="false">Choose…</button>
<input type="hidden" name="room" id="room"></p>
<div id="list" role="listbox" hidden style="height:150px;width:200px;overflow:auto"><div id="all" style="position:relative"></div></div>
<p><button>Save</button></p></form><script>
const show = (isOpen) => { list.hidden = !isOpen; face.ariaExpanded = isOpen; };
face.onclick = () => show(list.hidden);
all.onclick = ({ target }) => { face.textContent = room.value = target.textContent; show(false); };
const draw = (from, to, length = 60, words = (index) => 'Room ' + (index + 1)) => {
  all.style.height = length * 30 + 'px';
  all.innerHTML = Array.from({ length: Math.min(to, length) - from }, (_, index) => from + index)
    .map((index) => '<div role="option" style="position:absolute;width:100%;height:30px;top:' + index * 30 + 'px">' + words(index) + '</div>')
    .join('');
};
const drawView = (words) => draw(Math.floor(list.scrollTop / 30), Math.ceil((list.scrollTop + 150) / 30), 60, words);
let timer;
const afterPause = (action, milliseconds) => { clearTimeout(timer); timer = setTimeout(action, milliseconds); };
${script}</script>`;

const LISTS = Object.entries({
  'is drawn as it scrolls': 'drawView(); list.onscroll = () => drawView();',
  'is drawn after a pause': 'drawView(); list.onscroll = () => afterPause(drawView, 250);',
  'is empty while it scrolls': 'drawView(); list.onscroll = () => { draw(0, 0); afterPause(drawView, 250); };',
  'shows blank options while it scrolls':
    "drawView(); list.onscroll = () => { drawView(() => ''); afterPause(drawView, 250); };",
  'has a heading above its options': `drawView(); list.onscroll = () => draw(Math.max(0, Math.floor(list.scrollTop / 30) - 2), Math.ceil((list.scrollTop + 90) / 30));
    list.insertAdjacentHTML('afterbegin', '<div style="height:60px">All floors</div>');`,
  'grows when its end is reached': `let length = 20; draw(0, length, length);
    list.onscroll = () => {
      if (list.scrollTop + 151 < list.scrollHeight || length === 60) return;
      afterPause(() => { length += 20; draw(0, length, length); }, 250);
    };`,
});

async function choose(script, room) {
  const served = site.serve(rooms(script));
  const steps = [navigate(served.url), fill('Room', '{{room}}'), submit('Save')];
  const definition = definitionOf('chore', steps, { inputs: [{ name: 'room', type: 'choice' }] });
  return { ...(await wbt.tryOut(definition, { room })), sent: served.sent() };
}

test.each(LISTS)('an option is found far down a list that %s', async (_, script) => {
  const { status, message, sent } = await choose(script, 'Room 47');
  expect({ status, sent }, message).toEqual({ status: 'succeeded', sent: [{ room: 'Room 47' }] });
});

test.each(LISTS)('an option is missed only at the end of a list that %s', async (_, script) => {
  const { status, message, sent, candidates } = await choose(script, 'Room 600');
  expect({ status, sent, nearest: candidates?.[0] }, message).toEqual({
    status: 'invalid_input',
    sent: [],
    nearest: 'Room 60',
  });
});
