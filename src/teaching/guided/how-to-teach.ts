export interface Stage {
  ask: string;
  action: string;
  testing_point?: string;
}

export const STAGES: Stage[] = [
  {
    ask: 'What is the chore, in a sentence? Does it send a form (submitting_form) or only read data (getting_data)? Should each run wait for your approval (supervised) or not (autonomous)? At what web address does it start?',
    action: 'start, with name, description, wbt_type, wbt_automation_mode and url',
    testing_point: 'The address opens.',
  },
  {
    ask: 'Does the site need you to sign in? (Never ask for the password. The reply gives a safe form for it.)',
    action:
      'sign_in, if it does. It finds ordinary forms and single sign-on by itself, and asks for a code or for the owner\'s hand when the site does. Only if that fails: name the boxes, give steps (such as a click on the right "Sign in with …"; {{username}}, {{password}} and {{code}} are values there), or use browser "own"',
    testing_point:
      'The user name box and the password box exist, and the credentials sign in. "Keep me logged in" is ticked.',
  },
  {
    ask: 'Which menu items do you click to reach the page, or what is its direct link? What would you call that page?',
    action: 'add_steps with click or navigate steps; add_page to name the page',
    testing_point: 'Each click or link arrives.',
  },
  {
    ask: 'For a form: which fields do you fill in, which of them change from run to run, and with what values shall we test? For data: which values do you want?',
    action:
      'look, which proposes steps and inputs; then add_steps with fill steps and their inputs, or with collect steps',
    testing_point:
      'Each field is found, is of that type and takes the value. Each datum is there, and its value is shown.',
  },
  {
    ask: 'For a form: which button sends it? The test is a real submission, so shall we make it one that you need today anyway?',
    action: 'add_steps with a submit step; with skip_submit if the person cannot afford a real one',
    testing_point: "The submit goes through, or the form's validation messages come back.",
  },
  {
    ask: 'Is that the end of the chore?',
    action: 'if not, add_page and go on from the third stage',
  },
  {
    ask: 'For a form: where can you see afterwards that it was saved? (Optional, but it lets every run prove its write.)',
    action: 'set, with verify steps',
    testing_point: 'The verify steps find the record that was just made.',
  },
  {
    ask: 'Shall I publish it?',
    action: 'publish',
    testing_point: 'Every step has passed.',
  },
];

export const HOW_TO: string[] = [
  'If the person would rather show the chore than describe it, call demonstrate with url (and account, if they have one for the site). They do it once in a browser, and the reply is a tested draft to improve and publish.',
  'Ask one question at a time, in plain words, and tell the person what each test saw. Every reply has "next": follow it.',
  'A target is what a person would say: a label, a placeholder, visible text, an id or a name. For one of several use {"find":"Edit","row":"{{reference}}"}, {"find":"City","within":"Billing"} or {"find":"Add","nth":2}.',
  'A value that changes from run to run is an input: write "{{name}}" in the step, and declare it in "inputs" with an example, which is what the test uses.',
  'To open one record from a list, search for it and click its row: {"do":"fill","target":"Search","value":"{{reference}}"}, {"do":"press","key":"Enter"}, {"do":"click","target":{"row":"{{reference}}"}}.',
  'Repeated lines, such as a timesheet or the items of an order, are one input of type "rows" with its own "inputs", filled by an "each" step. look proposes it for a grid; where a button makes each line, name that in "add". A column "Mon 12 Jan" is the target "Mon".',
  'For a write on every row of a list or a "rows" input, put the submit inside the "each"; "once_by":"{{item.link}}" does a row only once, ever. The test writes one row. "into" adds steps to a loop or a branch, and look with "into" shows its page.',
  'An "if" is tested in the branch that the examples lead to. To combine published tools, call start with no url and add "use" steps; the data of one with "name":"found" is {{found.…}}.',
  'If a field cannot be filled, call show_field with its step: the person fills it by hand once, and WBT does the same with any value.',
  'Cookie banners and tours are closed by themselves, and need no step.',
  'Only a submit step may save. A search or a pager that posts a form needs "writes": false.',
  'A failed test changes nothing in the draft, and lists the nearest things on the page. "undo" takes back the last change; "add_steps" with step_id replaces a step, and with "before" inserts steps.',
  'A reply with "request" waits for the owner (the person who runs this server). Show them its message, do as "next" says, then repeat the same call. wbt_requests with its request_id and wait_seconds waits for their answer.',
];

export function guideAsText(): string {
  const stages = STAGES.map(({ ask, action, testing_point }, index) =>
    [`${index + 1}. Ask: ${ask}`, `   Action: ${action}.`, testing_point && `   Testing point: ${testing_point}`]
      .filter(Boolean)
      .join('\n'),
  );
  const opening =
    'Help me teach a website chore as a web-based tool (WBT). Lead me through these stages with the wbt_creator tool.';
  return [opening, '', ...stages, '', ...HOW_TO.map((line) => `- ${line}`)].join('\n');
}
