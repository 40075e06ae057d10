import { z } from 'zod';
import type { Thing } from '../../injected/pointed-element.js';

/** Fractions of the picture's width and height, so that the size at which it is shown does not matter. */
const place = { x: z.number().min(0).max(1), y: z.number().min(0).max(1) };
/** Alt 1, Control 2, Meta 4, Shift 8. */
const modifiers = z.int().min(0).max(15).default(0);
const text = z.string().max(100_000);

const inputSchema = z.discriminatedUnion('type', [
  z.object({
    type: z.literal('mouse'),
    action: z.enum(['move', 'down', 'up']),
    ...place,
    button: z.enum(['left', 'middle', 'right']).default('left'),
    clicks: z.int().min(1).max(3).default(1),
    modifiers,
  }),
  z.object({ type: z.literal('wheel'), ...place, deltaX: z.number(), deltaY: z.number() }),
  z.object({
    type: z.literal('key'),
    action: z.enum(['down', 'up']),
    key: z.string().max(40),
    code: z.string().max(40).default(''),
    keyCode: z.int().min(0).max(255).default(0),
    modifiers,
  }),
  /** Pasted, or from an on-screen keyboard. */
  z.object({ type: z.literal('text'), text }),
  z.object({ type: z.literal('composition'), text, isFinal: z.boolean() }),
  z.object({ type: z.literal('back') }),
  z.object({ type: z.literal('reload') }),
  z.object({ type: z.literal('close_pop_up') }),
]);

/** Over a draft's page: scroll by so much, and say what lies here. */
const glanceSchema = z.object({
  type: z.literal('glance'),
  ...place,
  deltaX: z.number().default(0),
  deltaY: z.number().default(0),
});

const messageSchema = z.union([
  inputSchema,
  glanceSchema,
  z.object({ type: z.literal('dialog'), isAccepted: z.boolean(), text: text.optional() }),
  /** The last picture has been drawn, so the next may come. */
  z.object({ type: z.literal('drawn') }),
]);

export type Input = z.output<typeof inputSchema>;
export type Glance = z.output<typeof glanceSchema>;
export type WatcherMessage = z.input<typeof messageSchema>;

export interface PageState {
  type: 'state';
  address: string;
  isTakenOver: boolean;
  isPopUp: boolean;
  dialog?: { type: string; message: string; defaultValue: string };
}

/** The answer to a glance. Its box is in fractions of the picture. */
export interface Outline {
  type: 'outline';
  thing?: Thing;
}

/** What a watcher is told, besides the pictures, which are JPEGs in binary messages. */
export type Report = PageState | Outline | { type: 'ended' };

/** Why a message is not understood is never said: the reason would quote what was typed. */
export function readMessage(json: string): z.output<typeof messageSchema> | undefined {
  try {
    return messageSchema.parse(JSON.parse(json));
  } catch {
    return undefined;
  }
}
