import type { z } from 'zod';
import { WbtError } from '../errors.js';
import { parsedIfJson } from '../json.js';
import type { Secret } from '../secret.js';
import type { Settings } from '../settings.js';
import type { Completion, Question } from './chat.js';

const HOW_TO_SET_UP =
  'Name one at any OpenAI-compatible address. For Ollama: "wbt config set model_url http://127.0.0.1:11434/v1", and then "wbt config set model NAME".';

/** Models wrap JSON in a code fence or a sentence, and some think aloud first. */
function jsonIn(text: string): unknown {
  return parsedIfJson(text.slice(text.indexOf('{'), text.lastIndexOf('}') + 1));
}

/** The optional language model. It only ever proposes: whoever asks it checks what it says. */
export class Model {
  constructor(
    private readonly settings: () => Settings,
    private readonly keyFor: (origin: string) => Promise<Secret | undefined>,
  ) {}

  get isSet(): boolean {
    const { model_url, model } = this.settings();
    return model_url !== '' && model !== '';
  }

  require(): void {
    if (!this.isSet)
      throw new WbtError('model_unavailable', 'This needs a language model, and none is set.', HOW_TO_SET_UP);
  }

  async ask(question: Question): Promise<Completion> {
    this.require();
    const { model_url: url, model: name } = this.settings();
    const { complete } = await import('./completion.js');
    return complete({ url, name, key: await this.keyFor(new URL(url).origin) }, question);
  }

  /** It is asked in words, since not every server can hold a model to a schema. */
  async askForData<Schema extends z.ZodType>(
    question: Question,
    schema: Schema,
  ): Promise<{ text: string; parsed: z.ZodSafeParseResult<z.output<Schema>> }> {
    const { text } = await this.ask(question);
    return { text, parsed: schema.safeParse(jsonIn(text)) };
  }
}
