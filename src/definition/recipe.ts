import { z } from 'zod';
import { closed } from '../base/schema.js';
import { targetInWords, targetSchema } from './target.js';

/** How a field is filled that WBT had to be shown: a few gestures, with the step's value as their parameter. */

const MOST_GESTURES = 12;
const words = z.string().min(1).max(200);

const gestureSchema = z.discriminatedUnion('do', [
  closed({
    do: z.literal('click'),
    /** Without either, the click is on the field itself. `part` is a selector for something inside it. */
    target: targetSchema.optional(),
    part: words.optional(),
    count: z.int().min(1).max(3).optional(),
  }),
  closed({
    do: z.literal('type'),
    pattern: words.regex(/^(?=.*d)(?=.*m)(?=.*y)[dmy\P{L}]+$/u, 'Write a pattern like dd.mm.yyyy.').optional(),
  }),
  closed({ do: z.literal('choose') }),
  closed({ do: z.literal('slide') }),
  closed({ do: z.literal('press'), key: words }),
  closed({ do: z.literal('check'), target: targetSchema }),
]);

export const recipeSchema = z.array(gestureSchema).min(1).max(MOST_GESTURES);

export type Gesture = z.output<typeof gestureSchema>;
export type Recipe = Gesture[];

function gestureInWords(gesture: Gesture): string {
  switch (gesture.do) {
    case 'click':
      return `click ${gesture.target ? targetInWords(gesture.target) : `${gesture.part ? 'a part of ' : ''}it`}`;
    case 'type':
      return `type the value${gesture.pattern ? ` as ${gesture.pattern}` : ''}`;
    case 'choose':
      return 'choose the value';
    case 'slide':
      return 'slide to the value';
    case 'press':
      return `press ${gesture.key}`;
    case 'check':
      return `see it in ${targetInWords(gesture.target)}`;
  }
}

export function recipeInWords(recipe: Recipe): string {
  return recipe.map(gestureInWords).join(', ');
}
