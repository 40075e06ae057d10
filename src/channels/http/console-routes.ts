import { readFile } from 'node:fs/promises';
import { Hono } from 'hono';
import { z } from 'zod';
import type { ConsoleLogins } from '../../access/console-logins.js';
import { WbtError } from '../../base/errors.js';
import { packageFile } from '../../base/installation.js';
import { failureOf } from '../../operations/failure.js';
import { bearerOf } from './guard.js';

const FILES = [
  { path: '/', name: 'index.html', type: 'text/html' },
  { path: '/console.js', name: 'console.js', type: 'text/javascript' },
  { path: '/console.css', name: 'console.css', type: 'text/css' },
  { path: '/icon.svg', name: 'icon.svg', type: 'image/svg+xml' },
];

const POLICY = [
  "default-src 'none'",
  "script-src 'self'",
  "style-src 'self'",
  "img-src 'self' data:",
  "connect-src 'self'",
  "base-uri 'none'",
  "form-action 'none'",
  "frame-ancestors 'none'",
  "require-trusted-types-for 'script'",
  "trusted-types 'none'",
];

const HEADERS = {
  'content-security-policy': POLICY.join('; '),
  'cross-origin-opener-policy': 'same-origin',
  'cross-origin-resource-policy': 'same-origin',
  'x-frame-options': 'DENY',
  'x-content-type-options': 'nosniff',
  'referrer-policy': 'no-referrer',
  'cache-control': 'no-cache',
};

const admission = z.object({ code: z.string() }).catch({ code: '' });

/** What a browser can reach before it is signed in: the console's files, and the way in and out. */
export function consoleRoutes(logins: ConsoleLogins): Hono {
  const routes = new Hono();
  for (const { path, name, type } of FILES) {
    routes.get(path, async (context) => {
      const content = await readFile(packageFile(`dist/console/${name}`), 'utf8');
      return context.body(content, 200, { ...HEADERS, 'content-type': `${type}; charset=utf-8` });
    });
  }
  routes.post('/api/login', async (context) => {
    const { code } = admission.parse(await context.req.json().catch(() => undefined));
    const label = context.req.header('user-agent')?.slice(0, 200) ?? '';
    try {
      return context.json({ token: await logins.admit(code, label, bearerOf(context)) });
    } catch (error) {
      if (error instanceof WbtError) return context.json(failureOf(error).body, 401);
      throw error;
    }
  });
  routes.delete('/api/login', async (context, next) => {
    const login = await logins.identify(bearerOf(context));
    if (!login) return next();
    await logins.end(login.id);
    return context.json({ signed_out: true });
  });
  return routes;
}
