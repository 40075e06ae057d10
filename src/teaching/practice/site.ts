import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { getRequestListener } from '@hono/node-server';
import { Hono } from 'hono';
import { deleteCookie, getCookie, setCookie } from 'hono/cookie';
import { isIsoDate } from '../../base/dates.js';
import { CUSTOMERS, formPage, homePage, listPage, type Order, signInPage } from './pages.js';

export interface PracticeSite {
  url: string;
  username: string;
  password: string;
  orders: Order[];
  close(): void;
}

type Beginning = Partial<Pick<PracticeSite, 'password' | 'orders'>> & { port?: number };

const COOKIE = 'practice_session';

function errorsOf({
  reference = '',
  customer = '',
  due = '',
  quantity = '',
}: Record<string, string>): Record<string, string> {
  return {
    ...(reference.trim() === '' && { reference: 'Enter a reference.' }),
    ...(!CUSTOMERS.includes(customer) && { customer: 'Choose a customer.' }),
    ...(!isIsoDate(due) && { due: 'Enter a due date.' }),
    ...(!/^[1-9]\d*$/.test(quantity) && { quantity: 'Enter a quantity of at least 1.' }),
  };
}

function shop({ username, password, orders }: Omit<PracticeSite, 'url' | 'close'>): Hono {
  const app = new Hono();
  const session = randomUUID();
  let notice: string | undefined;

  app.get('/sign-in', (context) => context.html(signInPage(false)));
  app.post('/sign-in', async (context) => {
    const form = await context.req.parseBody();
    if (form.user !== username || form.password !== password) return context.html(signInPage(true));
    setCookie(context, COOKIE, session, {
      httpOnly: true,
      sameSite: 'Lax',
      maxAge: form.remember ? 30 * 24 * 3600 : undefined,
    });
    return context.redirect('/');
  });
  app.use((context, next) =>
    getCookie(context, COOKIE) === session ? next() : Promise.resolve(context.redirect('/sign-in')),
  );
  app.get('/sign-out', (context) => {
    deleteCookie(context, COOKIE);
    return context.redirect('/sign-in');
  });
  app.get('/', (context) => context.html(homePage()));
  app.get('/orders', (context) => {
    const search = context.req.query('q') ?? '';
    const page = listPage(
      orders.filter(({ reference }) => reference.includes(search)),
      search,
      notice,
    );
    notice = undefined;
    return context.html(page);
  });
  app.get('/orders/new', (context) => context.html(formPage({}, {})));
  app.post('/orders/new', async (context) => {
    const form = Object.fromEntries(new URLSearchParams(await context.req.text()));
    const errors = errorsOf(form);
    if (orders.some(({ reference }) => reference === form.reference)) errors.reference = 'This reference is taken.';
    if (Object.keys(errors).length > 0) return context.html(formPage(form, errors), 422);
    const { reference = '', customer = '', due = '', quantity, urgent } = form;
    orders.push({ reference, customer, due, quantity: Number(quantity), urgent: urgent !== undefined });
    notice = `Order ${reference} was added.`;
    return context.redirect('/orders');
  });
  return app;
}

/** A small order book behind a sign-in, on loopback, that keeps nothing. */
export async function startPracticeSite({
  port = 0,
  password = randomUUID(),
  orders = [],
}: Beginning = {}): Promise<PracticeSite> {
  const state = { username: 'demo', password, orders };
  const server = createServer(getRequestListener(shop(state).fetch, { overrideGlobalObjects: false }));
  await once(server.listen(port, '127.0.0.1'), 'listening');
  const close = (): void => {
    server.close();
    server.closeAllConnections();
  };
  return { ...state, url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/`, close };
}
