import { pointAt } from '../clicking.js';
import type { Preparation } from '../execution.js';
import { locate } from '../locate.js';
import { locateFor } from '../locate-step.js';
import { aftermath } from './click.js';

export const drag: Preparation<'drag'> = async (execution, step) => {
  const source = await locateFor(execution, step, step.target, 'click');
  const destination = await locate(execution, step.to, 'presence');
  return async () => {
    const { session } = execution;
    await pointAt(execution, destination, `The ${destination.summary}`);
    await pointAt(execution, source, `The ${source.summary}`);
    session.activity.hasActed = true;
    await session.tab.pointer.dragTo(async () => {
      const point = await destination.frame.call('centreOf', destination.ref);
      const offset = await destination.frame.offset();
      return { x: point.x + offset.x, y: point.y + offset.y };
    });
    return `Dragged the ${source.summary} to the ${destination.summary}. ${await aftermath(execution, step)}`;
  };
};
