import { html } from 'hono/html';

type Html = ReturnType<typeof html>;

export interface Order {
  reference: string;
  customer: string;
  due: string;
  quantity: number;
  urgent: boolean;
}

export const CUSTOMERS = ['Alder Bakery', 'Cedar Cycles', 'Maple Books', 'Willow Garden'];

function page(title: string, body: Html): Html {
  return html`<!doctype html>
<html lang="en">
<meta charset="utf-8">
<title>${title}</title>
<style>
  html { font: clamp(15px, 2.1vw, 27px)/1.5 system-ui, sans-serif; color: #26302b; background: #faf7f0 }
  body { margin: 0; padding: 0 7vw 2rem }
  nav { display: flex; gap: 1.5rem; margin: 0 -7vw; padding: .7rem 7vw; background: #1f5c47 }
  nav a { color: #fff; font-weight: 600; text-decoration: none }
  nav a:last-child { margin-left: auto }
  h1 { margin: 1.2rem 0 .8rem; font-size: 1.6rem }
  a { color: #1f5c47 }
  p { margin: .8rem 0 }
  label[for] { display: inline-block; width: 8rem }
  input, select, button { box-sizing: border-box; padding: .35rem .6rem; border: 2px solid #8d968f; border-radius: .35rem; background: #fff; font: inherit }
  input:not([type=checkbox]), select { width: 15rem }
  [type=checkbox] { width: .9rem; height: .9rem }
  button { padding-inline: 1.4rem; border-color: #1f5c47; background: #1f5c47; color: #fff; font-weight: 600 }
  table { border-collapse: collapse; width: 100%; margin-top: 1rem }
  th, td { text-align: left; padding: .4rem; border-bottom: 2px solid #ddd8ca }
  .error { color: #b00020 }
  .success { background: #dcf2df; padding: .5rem .8rem; border-radius: .35rem }
</style>
${body}`;
}

function signedIn(title: string, body: Html): Html {
  return page(
    title,
    html`<nav><a href="/">Home</a> <a href="/orders">Orders</a> <a href="/sign-out">Sign out</a></nav><h1>${title}</h1>${body}`,
  );
}

export function signInPage(isRefused: boolean): Html {
  return page(
    'Sign in',
    html`<h1>Practice shop</h1>
${isRefused ? html`<p class="error">The user name or the password is wrong.</p>` : ''}
<form method="post" action="/sign-in">
  <p><label for="user">User name</label> <input id="user" name="user" required></p>
  <p><label for="password">Password</label> <input id="password" name="password" type="password" required></p>
  <p><label><input type="checkbox" name="remember"> Keep me logged in</label></p>
  <button>Sign in</button>
</form>`,
  );
}

export function homePage(): Html {
  return signedIn('Practice shop', html`<p>Nothing here is real, and nothing is kept.</p>`);
}

export function listPage(orders: readonly Order[], search: string, notice: string | undefined): Html {
  const rows = orders.map(
    ({ reference, customer, due, quantity, urgent }) =>
      html`<tr><td>${reference}</td><td>${customer}</td><td>${due}</td><td>${quantity}</td><td>${urgent ? 'Yes' : 'No'}</td></tr>`,
  );
  return signedIn(
    'Orders',
    html`${notice ? html`<p class="success" role="status">${notice}</p>` : ''}
<p><a href="/orders/new">Add order</a></p>
<form method="get"><input type="search" name="q" aria-label="Search" value="${search}"> <button>Find</button></form>
<table>
  <thead><tr><th>Reference</th><th>Customer</th><th>Due date</th><th>Quantity</th><th>Urgent</th></tr></thead>
  <tbody>${rows}</tbody>
</table>`,
  );
}

export function formPage(given: Record<string, string>, errors: Record<string, string>): Html {
  const row = (name: string, label: string, control: Html): Html =>
    html`<p><label for="${name}">${label} *</label> ${control} ${errors[name] ? html`<span class="error">${errors[name]}</span>` : ''}</p>`;
  const box = (name: string, type: string): Html =>
    html`<input id="${name}" name="${name}" type="${type}" value="${given[name] ?? ''}">`;
  const options = ['', ...CUSTOMERS].map(
    (name) => html`<option value="${name}" ${name === given.customer ? 'selected' : ''}>${name}</option>`,
  );
  return signedIn(
    'Add order',
    html`<form method="post">
  ${row('reference', 'Reference', box('reference', 'text'))}
  ${row('customer', 'Customer', html`<select id="customer" name="customer">${options}</select>`)}
  ${row('due', 'Due date', box('due', 'date'))}
  ${row('quantity', 'Quantity', box('quantity', 'number'))}
  <p><label><input type="checkbox" name="urgent" ${given.urgent ? 'checked' : ''}> Urgent</label></p>
  <button>Save</button>
</form>`,
  );
}
