// Does to a page what password managers do: it fills in a login unasked, and shows a frame of its own at each box.

function enter(box, value) {
  box.value = value;
  for (const type of ['input', 'change']) box.dispatchEvent(new Event(type, { bubbles: true }));
}

const password = document.querySelector('[data-managed] [type=password]');
if (password) {
  enter(password.form.querySelector('[type=email]'), 'owner@example.test');
  enter(password, 'managed-secret');
}

let menu;

addEventListener('focusin', ({ target }) => {
  if (!target.matches('input')) return;
  menu?.remove();
  menu = document.createElement('div');
  menu.style = 'position: fixed; right: 0; bottom: 0; width: 20px; height: 20px; overflow: hidden';
  const frame = Object.assign(document.createElement('iframe'), { src: chrome.runtime.getURL('menu.html') });
  menu.attachShadow({ mode: 'closed' }).append(frame);
  document.body.append(menu);
});
