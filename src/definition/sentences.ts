import { quote } from '../base/text.js';
import { valueAsText } from './inputs.js';
import { recipeInWords } from './recipe.js';
import { type Condition, WHOLE_PAGE, type WrittenStep } from './steps.js';
import { targetInWords } from './target.js';

function conditionInWords({ text, target, value = '', equals }: Condition): string {
  if (text !== undefined) return `the page says ${quote(text)}`;
  if (target !== undefined) return `${targetInWords(target)} is there`;
  return equals === undefined ? `${value} is set` : `${value} is ${quote(valueAsText(equals))}`;
}

function listed(steps: readonly WrittenStep[]): string {
  return steps.length > 0 ? `: ${steps.map(stepInWords).join('; ')}` : '';
}

function actionInWords(step: WrittenStep): string {
  const target = 'target' in step && step.target ? targetInWords(step.target) : '';
  switch (step.do) {
    case 'navigate':
      return `Open ${step.url}`;
    case 'click':
      return `Click ${target}`;
    case 'hover':
      return `Point at ${target}`;
    case 'drag':
      return `Drag ${target} to ${targetInWords(step.to)}`;
    case 'each': {
      const loop = [
        `For each of ${step.of}`,
        step.add && `in a line made by ${targetInWords(step.add)}`,
        step.once_by && `only ever once for each ${step.once_by}`,
        step.at_most && `at most ${step.at_most}`,
      ];
      return `${loop.filter(Boolean).join(', ')}${listed(step.steps)}`;
    }
    case 'if': {
      const conditions = [
        step.when && conditionInWords(step.when),
        step.unless && `it is not so that ${conditionInWords(step.unless)}`,
      ];
      const otherwise = step.otherwise?.length ? `. Otherwise${listed(step.otherwise)}` : '';
      return `If ${conditions.filter(Boolean).join(' and ')}${listed(step.steps)}${otherwise}`;
    }
    case 'use': {
      const given = Object.entries(step.input ?? {}).map(([name, value]) => `${name} ${JSON.stringify(value)}`);
      return `Use the tool ${step.wbt}${given[0] ? ` with ${given.join(', ')}` : ''}${step.name ? `, and keep its data as ${step.name}` : ''}`;
    }
    case 'press':
      return `Press ${step.key}${target && ` in ${target}`}`;
    case 'wait':
      return `Wait for ${step.seconds ? `${step.seconds} s` : target || quote(step.text ?? '')}`;
    case 'fill':
      return `Set ${target} to ${JSON.stringify(valueAsText(step.value))}${step.recipe ? ` (${recipeInWords(step.recipe)})` : ''}`;
    case 'submit':
      return `Submit with ${step.key ? `the ${step.key} key` : target}`;
    case 'collect':
      return `Read ${step.as === 'list' || step.as === 'table' ? `the ${step.only_new ? 'new rows of the ' : ''}${step.as} ` : ''}${step.target === WHOLE_PAGE ? 'the page' : target} as ${step.name}${step.pattern ? `, cut out by ${quote(step.pattern)}` : ''}`;
    case 'download':
      return `Download ${target} as ${step.name}${step.save_as ? `, and save it in the download folder as ${quote(step.save_as)}` : ''}`;
    case 'check':
      if (step.equals !== undefined) return `Check that ${target} is ${quote(valueAsText(step.equals))}`;
      return `Check that ${target} ${step.contains ? `contains ${quote(step.contains)}` : 'is there'}`;
    case 'call':
      return `Call the site's tool ${quote(step.tool)}${step.input ? ` with ${JSON.stringify(step.input)}` : ''}${step.name ? `, and keep its answer as ${step.name}` : ''}`;
    case 'stop':
      return 'Stop';
  }
}

/** A step as the owner reads it before allowing it. */
export function stepInWords(step: WrittenStep): string {
  if (step.do === 'if') return actionInWords(step);
  const parts = [
    actionInWords(step),
    step.optional && 'if it is there',
    step.when && `when ${conditionInWords(step.when)}`,
    step.unless && `unless ${conditionInWords(step.unless)}`,
    step.dialog && `(and ${step.dialog} its dialog)`,
    step.writes === true && '(this saves)',
    step.writes === false && (step.do === 'call' ? '(said not to save)' : '(may post a form that is said not to save)'),
    step.writes === undefined && step.do === 'call' && '(this saves, unless the site marks it read-only)',
  ];
  return parts.filter(Boolean).join(' ');
}
