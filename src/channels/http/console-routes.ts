import { readFile } from 'node:fs/promises';
import { Hono } from 'hono';
import { bodyLimit } from 'hono/body-limit';
import { z } from 'zod';
import { WbtError } from '../../base/errors.js';
import { packageFile } from '../../base/installation.js';
import { failureOf } from '../../operations/failure.js';
import type { Services } from '../../operations/operation.js';
import { bearerOf, type Guarded } from './guard.js';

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

const ADMISSION_BYTES = 1024;
const admission = z.object({ code: z.string() }).catch({ code: '' });

/** What a browser can reach before it is signed in: the console's files, and the way in and out. */
export function consoleRoutes({ consoleLogins: logins, ownerChanged }: Services): Hono<Guarded> {
  const routes = new Hono<Guarded>();
  for (const { path, name, type } of FILES) {
    routes.get(path, async (context) => {
      const content = await readFile(packageFile(`dist/console/${name}`), 'utf8');
      return context.body(content, 200, { ...HEADERS, 'content-type': `${type}; charset=utf-8` });
    });
  }
  routes.post('/api/login', bodyLimit({ maxSize: ADMISSION_BYTES }), async (context) => {
    const { code } = admission.parse(await context.req.json().catch(() => undefined));
    const userAgent = context.req.header('user-agent') ?? '';
    try {
      const token = await logins.admit(code, context.var.ingress, userAgent, bearerOf(context));
      ownerChanged.emit();
      return context.json({ token });
    } catch (error) {
      if (error instanceof WbtError) return context.json(failureOf(error).body, 401);
      throw error;
    }
  });
  routes.delete('/api/login', async (context, next) => {
    const login = await logins.identify(bearerOf(context), context.var.ingress);
    if (!login) return next();
    await logins.end(login.id);
    return context.json({ signed_out: true });
  });
  return routes;
}
