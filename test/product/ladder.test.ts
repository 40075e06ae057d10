import { describe, expect, test } from 'vitest';
import { click, fill, useSharedWbt, useSite } from '../support/fixtures.js';
import { box, choresOn, form, got, js, SAVE, stopped, text } from '../support/forms.js';
import { startSite } from '../support/site.js';

const wbt = useSharedWbt({ settings: { step_seconds: 3 } });
const site = await useSite(startSite());
const { chore, once } = choresOn(wbt, site);

const input = (type, more) => ({ inputs: [{ name: 'given', type, ...more }] });
const filling = (html, label, type, given, options) =>
  once(html, [fill(label, '{{given}}')], input(type), { given }, options);
const at = (x, y, html) => `<div style="position:absolute;left:${x}px;top:${y}px">${html}</div>`;
const HANGS = 'position:absolute;background:#fff;border:1px solid;margin:0;cursor:pointer';

describe('a field is named by what a person sees', () => {
  test.each([
    [
      'words that are placed beside it, in another order than the markup has',
      `<div style="position:relative;height:90px">${at(0, 45, 'Berth')}${at(0, 5, 'Pier')}
        ${at(90, 3, '<input name="a">')}${at(90, 43, '<input name="b">')}</div>`,
    ],
    [
      'a heading over its column in a grid of divs',
      `<div style="display:grid;grid-template-columns:200px 200px"><b>Pier</b><b>Berth</b>
        <div><input name="a" style="width:170px"></div><div><input name="b" style="width:170px"></div></div>`,
    ],
    [
      'a label with a number, a badge and hidden words',
      `${box('Pier', 'a')}<p><label for="b"><span>2.</span> Berth <span style="background:red">必須</span>
        <span style="position:absolute;clip:rect(0,0,0,0);width:1px;height:1px;overflow:hidden">Single line</span></label> <input id="b" name="b">`,
    ],
    [
      'words that float inside it',
      ['Pier', 'Berth']
        .map(
          (name, index) => `<div style="position:relative;border:1px solid;width:220px;margin:8px">
            <input name="${'ab'[index]}" style="border:0;width:100%;height:40px;box-sizing:border-box">
            <span style="position:absolute;left:6px;top:2px;font-size:11px;pointer-events:none">${name}</span></div>`,
        )
        .join(''),
    ],
  ])('%s', async (_what, fields) => {
    got(await once(form(fields), [fill('Berth', '12')]), { a: '', b: '12' });
  });

  test('in a closed shadow root', async () => {
    const page = form(
      '<x-berth></x-berth><input type="hidden" name="b">',
      js(`customElements.define('x-berth',class extends HTMLElement{});const root=$('x-berth').attachShadow({mode:'closed'});root.innerHTML='<label>Berth <input></label>';
        $('input',root).oninput=(e)=>{$('[name=b]').value=e.target.value}`),
    );
    got(await once(page, [fill('Berth', '12')]), { b: '12' });
  });

  test('an icon, by the tooltip that it shows under the pointer', async () => {
    const icon = (tip) =>
      `<button type="button" data-tip="${tip}" style="width:30px;height:30px"><svg width="9" height="9"></svg></button>`;
    const page = form(
      `${icon('Unlock')}${icon('Lock')}<input type="hidden" name="did">`,
      `<div id="tip" hidden style="position:fixed;top:200px"></div>${js(`for(const b of $$('[data-tip]')){const words=b.dataset.tip;delete b.dataset.tip;
        b.onmouseenter=()=>{tip.textContent=words;tip.hidden=false};b.onmouseleave=()=>{tip.hidden=true};b.onclick=()=>{$('[name=did]').value+=words}}`)}`,
    );
    const run = await chore(page, [click('Lock'), SAVE]);
    got(await run(), { did: 'Lock' });
    got(await run(), { did: 'Lock' });
  });
});

describe('a box counts by what it shows once it is left', () => {
  const amount = (script) => form(box('Weight', 'w'), js(`const w=$('[name=w]');${script}`));

  test('a mask whose point groups thousands gets a comma', async () => {
    const page = amount(`w.onblur=()=>{if(w.value)w.value=Number(w.value.replaceAll('.','').replace(',','.'))
      .toLocaleString('de',{minimumFractionDigits:3})}`);
    got(await filling(page, 'Weight', 'number', 1.125), { w: '1,125' });
  });

  test('a mask that fills from the right gets all its decimals', async () => {
    const page = amount(`w.oninput=()=>{w.value=(Number(w.value.replace(/\\D/g,''))/100).toFixed(2)}`);
    got(await filling(page, 'Weight', 'number', 12.5), { w: '12.50' });
  });

  test('a box that rounds stops the run', async () => {
    const result = await filling(amount('w.onblur=()=>{w.value=Math.round(w.value)}'), 'Weight', 'number', 2.5);
    expect(result).toMatchObject({ status: 'invalid_input', sent: [] });
  });

  test('a box for one line refuses several', async () => {
    const result = await filling(form(box('Street', 's')), 'Street', 'text', 'Quay 1\nGate B');
    expect(result).toMatchObject({ status: 'invalid_input', sent: [], message: expect.stringContaining('one line') });
  });

  test('an editor that breaks a line only at Enter gets that key', async () => {
    const page = form(
      '<div id="ed" contenteditable aria-label="Log" style="border:1px solid;min-height:40px"></div><input type="hidden" name="log">',
      js(`ed.onbeforeinput=(e)=>{if(/\\n/.test(e.data??'')){e.preventDefault();document.execCommand('insertText',false,e.data.replaceAll('\\n',''))}};
        $('form').onsubmit=()=>{$('[name=log]').value=ed.innerText.trim().split(/\\n+/).join('|')}`),
    );
    got(await filling(page, 'Log', 'text', 'Fog\nCalm'), { log: 'Fog|Calm' });
  });

  test('an empty value clears a date', async () => {
    const page = form(box('Leaves', 'd', 'type="date" value="2031-03-15"'));
    got(await once(page, [fill('Leaves', '{{given}}')], input('date', { required: false }), { given: '' }), { d: '' });
  });

  const cargo = (names) =>
    form(
      `${box('Cargo', 'c', 'autocomplete="off"')}<div id="hits"></div><br><br><br>`,
      js(`const c=$('[name=c]');let found=[];
        c.oninput=()=>{found=${JSON.stringify(names)}.filter((n)=>n.startsWith(c.value));
          hits.innerHTML='<ul style="${HANGS}">'+found.map((n)=>'<li>'+n).join('')};
        hits.onmousedown=(e)=>{e.preventDefault();c.value=e.target.textContent;found=[c.value];hits.innerHTML=''};
        c.onblur=()=>{c.value=found[0]??'';hits.innerHTML=''}`),
    );

  test('the suggestion that is the value is picked, and not the first', async () => {
    got(await filling(cargo(['Salt fish', 'Salt']), 'Cargo', 'text', 'Salt'), { c: 'Salt' });
  });

  test('a box that takes a longer suggestion as it is left stops the run', async () => {
    stopped(await filling(cargo(['Salt fish']), 'Cargo', 'text', 'Salt'));
  });
});

describe('chips that no markup tells of', () => {
  const chips = (start, onLeaving) =>
    form(
      `<label for="in">Flags</label><div style="border:1px solid;width:400px"><span id="made"></span><input id="in" style="border:0"></div>
      <input type="hidden" name="flags">`,
      js(`const typed=$('#in');
        const add=(name)=>{const chip=Object.assign(document.createElement('b'),{textContent:name,onclick:()=>chip.remove()});
          chip.style.cssText='background:#ccc;margin:2px';if(name)made.append(chip);typed.value=''};
        ${JSON.stringify(start)}.forEach(add);
        typed.onkeydown=(e)=>{if(e.key==='Enter'){e.preventDefault();add(typed.value)}};
        typed.onblur=()=>{${onLeaving}};
        $('form').onsubmit=()=>{$('[name=flags]').value=$$('b',made).map((b)=>b.textContent).join('|')}`),
    );

  test.each([
    ['forgets a text that it is left with', [], "typed.value=''"],
    ['makes one chip of a text that it is left with', [], 'add(typed.value)'],
    ['starts with another chip', ['old'], "typed.value=''"],
  ])('a box that %s gets a chip for each item, on every run', async (_what, start, onLeaving) => {
    const run = await chore(chips(start, onLeaving), [fill('Flags', '{{given}}'), SAVE], input('choices'));
    got(await run({ given: ['cold', 'keep dry'] }), { flags: 'cold|keep dry' });
    got(await run({ given: ['heavy'] }), { flags: 'heavy' });
  });
});

describe('a place shows by a click what it is', () => {
  const place = (inner, script) =>
    form(
      `<p>Hold</p><div id="place" style="border:1px solid;width:200px;height:24px;cursor:pointer">${inner}</div>
      <input type="hidden" name="hold"><div id="opened"></div><br><br><br><br>`,
      js(`const kept=$('[name=hold]');${script}`),
    );
  const list = (
    show,
  ) => `place.onclick=()=>{opened.innerHTML='<div style="${HANGS}"><div>Aft</div><div>Fore</div></div>'};
    opened.onclick=(e)=>{${show}=kept.value=e.target.textContent;opened.innerHTML=''}`;

  test.each([
    [
      'a box that exists only then',
      place(
        'None',
        `place.onclick=()=>{if($('input',place))return;place.innerHTML='<input>';const typed=$('input',place);typed.focus();
          typed.onblur=()=>{kept.value=typed.value;setTimeout(()=>{place.textContent=kept.value})}}`,
      ),
    ],
    ['a list', place('None', list('place.textContent'))],
    [
      'a list, over a read-only box that the pointer passes through',
      place('<input readonly style="border:0;width:190px;pointer-events:none">', list("$('input',place).value")),
    ],
  ])('%s', async (_what, page) => {
    const run = await chore(page, [fill('Hold', '{{given}}'), SAVE], text('given'));
    got(await run({ given: 'Fore' }), { hold: 'Fore' });
    got(await run({ given: 'Aft' }), { hold: 'Aft' });
  });

  test('a file chooser', async () => {
    const page = form(
      '<button type="button" id="pick">Manifest</button> <input id="shown" name="shown" readonly>',
      js(`pick.onclick=()=>{const chooser=Object.assign(document.createElement('input'),{type:'file'});
        chooser.onchange=()=>{shown.value=chooser.files[0].name};chooser.click()}`),
    );
    got(await filling(page, 'Manifest', 'file', wbt.file('load.txt', 'Salt')), { shown: 'load.txt' });
  });

  test('one whose click would save is stopped, with nothing sent', async () => {
    const page = place('None', "place.onclick=()=>fetch('',{method:'POST',body:'hold=empty'})");
    stopped(await filling(page, 'Hold', 'text', 'Aft'));
  });
});
