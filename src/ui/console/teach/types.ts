import type { ArgumentsOf, BodyOf } from '../server/types.js';

export type CreatorCall = ArgumentsOf<'wbt_creator'>;
export type CreatorReply = BodyOf<'wbt_creator'>;
export type Guidance = NonNullable<CreatorReply['guidance']>;
export type Draft = BodyOf<'draft_record'>;
export type StepRecord = Draft['verify'][number];
export type Step = StepRecord['step'];
export type WrittenStep = NonNullable<Draft['proposed_verify']>[number]['step'];
export type Input = Draft['inputs'][number];
export type Found = BodyOf<'draft_point'>;
export type Offer = Found['offers'][number];
export type Locator = Offer['ways'][number];
export type Indication = Pick<ArgumentsOf<'draft_point'>, 'at' | 'ref'>;

/** Where the next steps go, when that is not the end. */
export interface Place {
  how: 'replace' | 'before';
  id: string;
}
