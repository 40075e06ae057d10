import { describe, expect, test } from 'vitest';
import { click, collect, fill, submit, useSharedWbt, useSite } from '../support/fixtures.js';
import { box, broken, choresOn, form, got, js, opts, SAVE, stopped, text, times } from '../support/forms.js';
import { startSite } from '../support/site.js';

const wbt = useSharedWbt({ settings: { step_seconds: 2 } });
const site = await useSite(startSite());
const other = await useSite(startSite());

const { chore, once } = choresOn(wbt, site);
const each = (steps, rest) => ({ do: 'each', of: '{{lines}}', steps, ...rest });
const rows = (...names) => ({ inputs: [{ name: 'lines', type: 'rows', ...text(...names) }] });

const dropdown = (
  label,
  name,
  items,
) => `<div class="mb-3"><label class="form-label">${label}</label><div class="dropdown"><button type="button" class="btn dropdown-toggle" aria-expanded="false">Choose…</button>
<ul class="dropdown-menu" style="display:none;position:absolute;background:#fff;margin:0">${items.map((item) => `<li><a class="dropdown-item" href="#">${item}</a></li>`).join('')}</ul><input type="hidden" name="${name}"></div></div>`;
const DROPDOWNS =
  js(`$$('.dropdown').forEach(d=>{const b=$('button',d),m=$('ul',d),show=o=>{m.style.display=o?'block':'none';b.setAttribute('aria-expanded',o)};
b.onclick=()=>show(m.style.display=='none');document.addEventListener('click',e=>{if(e.target!=b)show(false)});$$('a',d).forEach(a=>a.onclick=e=>{e.preventDefault();b.textContent=$('input',d).value=a.textContent})})`);
const autocomplete = (delay, items, more = '') =>
  form(
    `<p><label for="c">Customer</label> <input id="c" name="c" autocomplete="off" ${more}><input type="hidden" name="id" id="cid"></p><div id="sug" style="position:absolute;background:#fff;cursor:pointer"></div><br><br><br>`,
    js(
      `let t;c.oninput=()=>{cid.value='';clearTimeout(t);t=setTimeout(()=>{sug.innerHTML='';${JSON.stringify(items)}.forEach(([id,n,sub])=>{if(!c.value||!n.toLowerCase().includes(c.value.toLowerCase()))return;const d=document.createElement('div');d.className='suggestion';d.innerHTML='<b>'+n+'</b>'+(sub?' <small>'+sub+'</small>':'');d.onmousedown=()=>{c.value=n;cid.value=id;sug.innerHTML=''};sug.append(d)})},${delay})};c.onblur=()=>{clearTimeout(t);sug.innerHTML=''}`,
    ),
  );
const calendar = (format, months = 1, attributes = 'readonly') =>
  form(
    `<p><label for="d">Due date</label> <input id="d" name="d" ${attributes}></p><div id="cal" style="display:none;position:absolute;background:#fff;border:1px solid"></div>`,
    js(`let y=2031,m=0;const p=n=>String(n).padStart(2,0);function draw(){let h='<span class="prev" style="cursor:pointer">‹</span> <span class="next" style="cursor:pointer">›</span><div style="display:flex">';for(let k=0;k<${months};k++){const f=new Date(y,m+k,1);h+='<div><div class="title">'+f.toLocaleString('en',{month:'long',year:'numeric'})+'</div><table><tr><th>Su<th>Mo<th>Tu<th>We<th>Th<th>Fr<th>Sa';for(let i=0;i<42;i++){const x=new Date(y,m+k,1-f.getDay()+i);h+=(i%7?'':'<tr>')+'<td data-t="'+ +x+'" style="cursor:pointer" class="'+(x.getMonth()==f.getMonth()?'day':'day muted')+'">'+x.getDate()}h+='</table></div>'}cal.innerHTML=h+'</div>'}
d.onclick=()=>{draw();cal.style.display='block'};cal.onclick=e=>{const t=e.target;if(t.className=='prev'){m--;draw()}if(t.className=='next'){m++;draw()}if(t.dataset.t){const x=new Date(+t.dataset.t);d.value=${format};cal.style.display='none'}}`),
  );

describe('widget', () => {
  test('two bootstrap dropdowns with the same options', async () => {
    got(
      await once(form(dropdown('From', 'f', ['Oslo', 'Rome']) + dropdown('To', 't', ['Oslo', 'Rome']), DROPDOWNS), [
        fill('From', 'Oslo'),
        fill('To', 'Rome'),
      ]),
      { f: 'Oslo', t: 'Rome' },
    );
  });
  test('always-visible listboxes with the same options', async () => {
    const list = (label, name) =>
      `<span id="l${name}">${label}</span><ul role="listbox" tabindex="0" aria-labelledby="l${name}">${['Low', 'High'].map((o, i) => `<li role="option" aria-selected="${!i}">${o}</li>`).join('')}</ul><input type="hidden" name="${name}" value="Low">`;
    got(
      await once(
        form(
          list('Impact', 'i') + list('Urgency', 'u'),
          js(
            `$$('li').forEach(o=>o.onclick=()=>{$$('li',o.parentNode).forEach(x=>x.setAttribute('aria-selected',x==o));o.parentNode.nextElementSibling.value=o.textContent})`,
          ),
        ),
        [fill('Urgency', 'High')],
      ),
      { i: 'Low', u: 'High' },
    );
  });
  test('autocomplete with a hidden id, debounced 300 ms', async () => {
    got(
      await once(
        autocomplete(300, [
          [1, 'Acme Ltd'],
          [2, 'Acme'],
        ]),
        [fill('Customer', 'Acme')],
      ),
      { c: 'Acme', id: '2' },
    );
  });
  test('autocomplete with a hidden id, debounced 1000 ms', async () => {
    got(
      await once(
        autocomplete(1000, [
          [1, 'Acme Ltd'],
          [2, 'Acme'],
        ]),
        [fill('Customer', 'Acme')],
      ),
      { c: 'Acme', id: '2' },
    );
  });
  test('autocomplete whose suggestions have a subtitle', async () => {
    got(
      await once(
        autocomplete(50, [
          [1, 'Acme Ltd', 'Rome'],
          [2, 'Acme', 'Oslo'],
        ]),
        [fill('Customer', 'Acme')],
      ),
      { c: 'Acme', id: '2' },
    );
  });
  test('dependent select whose stale options hold the same name', async () => {
    site.routes['GET /cities'] = async () => {
      await new Promise((r) => setTimeout(r, 900));
      return '<option value="or-1">Salem<option value="or-2">Portland';
    };
    got(
      await once(
        form(
          `<label>State <select name="s" id="s">${opts('Maine', 'Oregon')}</select></label><label>City <select name="c" id="c"><option value="me-1">Augusta<option value="me-2">Portland</select></label>`,
          js(`s.onchange=async()=>{c.innerHTML=await(await fetch('/cities')).text()}`),
        ),
        [fill('State', 'Oregon'), fill('City', 'Portland')],
      ),
      { s: 'Oregon', c: 'or-2' },
    );
  });
  test('free chips with one already there', async () => {
    got(
      await once(
        form(
          `<label for="t">Tags</label><div class="tags" style="border:1px solid"><span id="chips"></span><input id="t" placeholder="Add a tag"></div><input type="hidden" name="tags" id="h">`,
          js(
            `let a=['old'];const draw=()=>{h.value=a;chips.innerHTML=a.map(x=>'<span class="chip">'+x+' <button type="button" aria-label="Remove '+x+'">×</button></span>').join('');$$('button',chips).forEach((b,i)=>b.onclick=()=>{a.splice(i,1);draw()})};draw();t.onkeydown=e=>{if(e.key=='Enter'){e.preventDefault();if(t.value)a.push(t.value);t.value='';draw()}}`,
          ),
        ),
        [fill('Tags', '{{tags}}')],
        { inputs: [{ name: 'tags', type: 'choices' }] },
        { tags: ['red', 'blue'] },
      ),
      { tags: 'red,blue' },
    );
  });
  test('dual list with move-all buttons', async () => {
    got(
      await once(
        form(
          `<fieldset><legend>Roles</legend><select multiple id="a" aria-label="Available">${opts('Admin', 'Editor', 'Viewer')}</select><button type="button" id="aa">&gt;&gt;</button><button type="button" id="ao">&gt;</button><button type="button" id="ro">&lt;</button><button type="button" id="ra">&lt;&lt;</button><select multiple id="b" aria-label="Assigned">${opts('Guest')}</select></fieldset><input type="hidden" name="r" id="r">`,
          js(
            `aa.onclick=()=>b.append(...a.options);ao.onclick=()=>b.append(...a.selectedOptions);ro.onclick=()=>a.append(...b.selectedOptions);ra.onclick=()=>a.append(...b.options);document.forms[0].onsubmit=()=>{r.value=[...b.options].map(o=>o.text).sort()}`,
          ),
        ),
        [fill('Assigned', '{{r}}')],
        { inputs: [{ name: 'r', type: 'choices' }] },
        { r: ['Editor', 'Viewer'] },
      ),
      { r: 'Editor,Viewer' },
    );
  });
  test('styled switches with the text before them', async () => {
    const row = (label, name, on) =>
      `<div style="display:flex;gap:20px"><div><strong>${label}</strong><br><small>Sent at once</small></div><label class="switch"><input type="checkbox" name="${name}" ${on} style="opacity:0;width:0;height:0"><span style="display:inline-block;width:40px;height:20px;background:#ccc"></span></label></div>`;
    got(
      await once(form(row('Email alerts', 'a', 'checked') + row('SMS alerts', 'b', '') + row('Push alerts', 'c', '')), [
        fill('Email alerts', 'false'),
        fill('SMS alerts', 'true'),
      ]),
      { b: 'on' },
    );
  });
  test('bare checkboxes with the text after them', async () => {
    got(
      await once(
        form(
          '<input type="checkbox" name="a"> Gift wrap <input type="checkbox" name="b"> Express <input type="checkbox" name="c"> Insured',
        ),
        [fill('Express', 'true')],
      ),
      { b: 'on' },
    );
  });
  test('radio matrix with row and column headings', async () => {
    got(
      await once(
        form(
          `<table><tr><th><th>Poor<th>Fair<th>Good${['Speed', 'Price'].map((q, n) => `<tr><th>${q}${times(3, (i) => `<td><input type="radio" name="q${n}" value="${i}">`)}`).join('')}</table>`,
        ),
        [fill('Speed', 'Good'), fill('Price', 'Fair')],
      ),
      { q0: '2', q1: '1' },
    );
  });
  test('segmented buttons with aria-pressed', async () => {
    got(
      await once(
        form(
          `<div role="group" aria-label="Billing">${['Monthly', 'Yearly'].map((o, i) => `<button type="button" aria-pressed="${!i}">${o}</button>`).join('')}</div><input type="hidden" name="b" id="h" value="Monthly">`,
          js(
            `const all=$$('[aria-pressed]');all.forEach(b=>b.onclick=()=>{all.forEach(x=>x.setAttribute('aria-pressed',x==b));h.value=b.textContent})`,
          ),
        ),
        [fill('Billing', 'Yearly')],
      ),
      { b: 'Yearly' },
    );
  });
  const DATE = { inputs: [{ name: 'd', type: 'date' }] };
  test('click-only calendar with days of the month before', async () => {
    got(
      await once(
        calendar(`p(x.getDate())+'/'+p(x.getMonth()+1)+'/'+x.getFullYear()`),
        [fill('Due date', '{{d}}')],
        DATE,
        { d: '2031-03-27' },
      ),
      { d: '27/03/2031' },
    );
  });
  test('click-only calendar of two months', async () => {
    got(
      await once(
        calendar(`p(x.getMonth()+1)+'/'+p(x.getDate())+'/'+x.getFullYear()`, 2),
        [fill('Due date', '{{d}}')],
        DATE,
        { d: '2031-02-03' },
      ),
      { d: '02/03/2031' },
    );
  });
  test('phone mask and money formatted on blur', async () => {
    got(
      await once(
        form(
          box('Phone', 'p', 'id="p"') + box('Amount', 'a', 'id="a" value="$0.00"'),
          js(
            `p.oninput=()=>{const d=p.value.replace(/\\D/g,'').slice(0,10);p.value=d.length>6?'('+d.slice(0,3)+') '+d.slice(3,6)+'-'+d.slice(6):d};a.onblur=()=>a.value=(+a.value.replace(/[^\\d.]/g,'')).toLocaleString('en-US',{style:'currency',currency:'USD'})`,
          ),
        ),
        [fill('Phone', '5551234567'), fill('Amount', '1234.5')],
      ),
      { p: '(555) 123-4567', a: '$1,234.50' },
    );
  });
  const CENTS = form(
    box('Amount', 'a', 'id="a" inputmode="numeric"'),
    js(`a.oninput=()=>a.value=(+a.value.replace(/\\D/g,'')/100).toFixed(2)`),
  );
  test('cents mask that shifts digits stops the run', async () => {
    broken(await once(CENTS, [fill('Amount', '1250')]), 'it is "12.50"');
  });
  test('box that drops a minus sign or a point', async () => {
    const run = await chore(
      form(box('Adjustment', 'a', `oninput="this.value=this.value.replace(/[^0-9]/g,'')"`)),
      [fill('Adjustment', '{{a}}'), SAVE],
      text('a'),
    );
    const results = [
      await run({ a: '-15' }),
      await run({ a: '1.5' }),
      await run({ a: '1,5' }),
      await run({ a: '1.5 h' }),
    ];
    results.forEach(stopped);
  });
  test('aria slider and stepper', async () => {
    got(
      await once(
        form(
          `<div id="l">Discount</div><div style="width:200px;background:#ccc"><div id="s" role="slider" tabindex="0" aria-labelledby="l" aria-valuemin="0" aria-valuemax="100" aria-valuenow="10" style="width:16px;height:16px;background:#000"></div></div><input type="hidden" name="d" id="d" value="10"><p><label for="g">Guests</label><button type="button" onclick="g.value--">−</button><input id="g" name="g" value="1"><button type="button" onclick="g.value++">+</button>`,
          js(
            `s.onkeydown=e=>{const k={ArrowRight:5,ArrowUp:5,ArrowLeft:-5,ArrowDown:-5}[e.key];if(k){d.value=+d.value+k;s.setAttribute('aria-valuenow',d.value)}}`,
          ),
        ),
        [fill('Discount', '35'), fill('Guests', '4')],
      ),
      { d: '35', g: '4' },
    );
  });
  test('contenteditable with a toolbar and a hidden textarea', async () => {
    got(
      await once(
        form(
          `<label for="n">Notes</label><textarea id="n" name="n" hidden></textarea><div class="editor"><div><button type="button">B</button><button type="button">I</button><select>${opts('Normal', 'Heading')}</select></div><div id="e" contenteditable style="border:1px solid;min-height:60px"><p>Old <b>text</b></p></div></div>`,
          js(`e.oninput=()=>n.value=e.textContent`),
        ),
        [fill('Notes', 'New text')],
      ),
      { n: 'New text' },
    );
  });
  test('shadow fields with slotted labels', async () => {
    got(
      await once(
        form(
          '<x-f name="a">First name</x-f><x-f name="b">Last name</x-f>',
          js(
            `customElements.define('x-f',class extends HTMLElement{static formAssociated=true;constructor(){super();const i=this.attachInternals(),r=this.attachShadow({mode:'open'});r.innerHTML='<div><label for="i"><slot></slot></label><input id="i"></div>';$('input',r).oninput=e=>i.setFormValue(e.target.value)}})`,
          ),
        ),
        [fill('Last name', 'King'), fill('First name', 'Ada')],
      ),
      { a: 'Ada', b: 'King' },
    );
  });
  test('cross-origin frame under a late cookie banner', async () => {
    const inner = other.serve(form(box('Name', 'n') + dropdown('Size', 's', ['S', 'M']), DROPDOWNS));
    const result = await once(
      `<iframe src="${inner.url}" width="600" height="400"></iframe><div id="ck" hidden style="position:fixed;inset:0;background:#0008"><div style="background:#fff">We use cookies <button>Accept all</button><button onclick="ck.remove()">Only necessary cookies</button></div></div>${js('setTimeout(()=>ck.hidden=false,150)')}`,
      [fill('Name', 'Ada'), fill('Size', 'M')],
      { origins: [other.origin] },
    );
    got({ ...result, sent: inner.sent() }, { n: 'Ada', s: 'M' });
  });
  test('pop-up lookup window, twice', async () => {
    const pop = site.serve(
      `<table><tr><th>Name<th>${['Ada', 'Bob'].map((n, _i) => `<tr><td>${n}<td><a href="#" onclick="opener.document.forms[0].o.value='${n}';window.close()">Select</a>`).join('')}</table>`,
    );
    const run = await chore(
      form(
        `${box('Owner', 'o', 'readonly')}<button type="button" onclick="window.open('${pop.path}','p','width=400,height=300')">Look up</button>${box('Note', 'n')}`,
      ),
      [click('Look up'), click({ find: 'Select', row: '{{o}}' }), fill('Note', 'x'), SAVE],
      text('o'),
    );
    got(await run({ o: 'Bob' }), { o: 'Bob', n: 'x' });
    got(await run({ o: 'Ada' }), { o: 'Ada', n: 'x' });
  });
  test('checkbox dropdown whose button lists the choices', async () => {
    got(
      await once(
        form(
          `<div><label for="b">Teams</label><div class="ms"><button type="button" id="b" aria-haspopup="true">Red</button><div id="m" hidden>${['Red', 'Green', 'Blue'].map((t, i) => `<label><input type="checkbox" name="t" value="${t}" ${i ? '' : 'checked'}> ${t}</label>`).join('')}</div></div></div>`,
          js(
            `b.onclick=()=>m.hidden=!m.hidden;m.onchange=()=>b.textContent=$$(':checked',m).map(x=>x.value).join(', ')||'None'`,
          ),
        ),
        [fill('Teams', '{{t}}')],
        { inputs: [{ name: 't', type: 'choices' }] },
        { t: ['Green', 'Blue'] },
      ),
      { t: ['Green', 'Blue'] },
    );
  });
  test('a later choice that overwrites a price stops the run', async () => {
    broken(
      await once(
        form(
          `${box('Price', 'p', 'id="p"')}<label>Product <select name="x" onchange="setTimeout(()=>p.value='10.00',100)">${opts('', 'Bolt')}</select></label>`,
        ),
        [fill('Price', '1000'), fill('Product', 'Bolt'), { do: 'wait', seconds: 0.3 }],
      ),
      'changed "Price" from "1000" to "10.00"',
    );
  });
  test('labels above their boxes in a layout table', async () => {
    got(
      await once(
        form(
          '<table><tr><td>City<td>State<td>Zip<tr><td><input name="f1"><td><input name="f2"><td><input name="f3"><tr><td>Phone<td>Fax<td>Mobile<tr><td><input name="f4"><td><input name="f5"><td><input name="f6"></table>',
        ),
        [fill('State', 'OR'), fill('Phone', '555')],
      ),
      { f1: '', f2: 'OR', f3: '', f4: '555', f5: '', f6: '' },
    );
  });
  test('floating labels after their boxes', async () => {
    const f = (label, name) =>
      `<div style="position:relative;margin:20px"><input name="${name}" style="height:30px"><span style="position:absolute;left:4px;top:8px;pointer-events:none">${label}</span></div>`;
    got(
      await once(form(f('City', 'f1') + f('State', 'f2') + f('Zip', 'f3')), [
        fill('City', 'Salem'),
        fill('State', 'OR'),
      ]),
      { f1: 'Salem', f2: 'OR', f3: '' },
    );
  });
  test('combobox whose option is a prefix of the one it holds', async () => {
    got(
      await once(
        form(
          `<span id="l">Plan</span><div id="c" role="combobox" tabindex="0" aria-labelledby="l" aria-expanded="false" aria-controls="u"><span id="v"><b>Pro</b> Plus</span> ▾</div><ul id="u" role="listbox" hidden><li role="option">Pro</li><li role="option"><b>Pro</b> Plus</li></ul><input type="hidden" name="p" id="h" value="Pro Plus">`,
          js(
            `c.onclick=()=>{u.hidden=!u.hidden;c.ariaExpanded=!u.hidden};$$('li').forEach(o=>o.onclick=()=>{v.innerHTML=o.innerHTML;h.value=o.textContent;c.click()})`,
          ),
        ),
        [fill('Plan', 'Pro')],
      ),
      { p: 'Pro' },
    );
  });
  test('sort code in three boxes that pass the focus on stops the run', async () => {
    broken(
      await once(
        form(
          `<label for="a">Sort code</label>${['a', 'b', 'c'].map((n) => `<input id="${n}" name="${n}" maxlength="2" size="2" oninput="if(this.value.length==2)this.nextElementSibling?.focus()">`).join('')}`,
        ),
        [fill('Sort code', '123456')],
      ),
      'does not take the focus, or does not keep it',
    );
  });
  test('date box beside a neighbour with another pattern', async () => {
    got(
      await once(
        form(
          '<div><label for="a">Card expiry (MM/YY)</label><input id="a" name="a"><label for="d">Start</label><input id="d" name="d" value="12/25/2030"><label for="e">End</label><input id="e" name="e" placeholder="dd-mmm-yyyy"></div>',
        ),
        [fill('Start', '{{d}}'), fill('End', '{{d}}')],
        DATE,
        { d: '2031-03-04' },
      ),
      { a: '', d: '03/04/2031', e: '04-Mar-2031' },
    );
  });
});

describe('grid', () => {
  const sheet = (projects, monday, value = '') =>
    form(
      `<table><thead><tr><th>Project<th>Mon ${monday}<th>Tue ${monday + 1}<th>Total<tbody>${projects.map((p, i) => `<tr><th scope="row">${p}<td><input name="r${i}m" value="${value}"><td><input name="r${i}t" value="${value}"><td>0`).join('')}</table>`,
    );
  test('row headings, second week in another order', async () => {
    const run = await chore(
      sheet(['Apollo', 'Cosmos'], 6, '0'),
      [fill({ find: 'Tue', row: 'Cosmos' }, '{{h}}'), SAVE],
      text('h'),
    );
    got(await run({ h: '8' }), { r0m: '0', r0t: '0', r1m: '0', r1t: '8' });
    got(await run({ h: '7' }, sheet(['Cosmos', 'Dorado', 'Apollo'], 13, '0')), {
      r0m: '0',
      r0t: '7',
      r1m: '0',
      r1t: '0',
      r2m: '0',
      r2t: '0',
    });
  });
  test('the taught row is gone', async () => {
    const run = await chore(sheet(['Apollo', 'Cosmos'], 6), [fill({ find: 'Tue', row: 'Cosmos' }, '8'), SAVE]);
    expect((await run()).status).toBe('succeeded');
    stopped(await run({}, sheet(['Apollo', 'Dorado'], 6)));
  });
  test('each over rows with headings', async () => {
    got(
      await once(
        sheet(['Apollo', 'Cosmos'], 6, '0.00'),
        [each([fill({ find: 'Mon', row: '{{item.p}}' }, '{{item.h}}')])],
        rows('p', 'h'),
        {
          lines: [
            { p: 'Cosmos', h: '3' },
            { p: 'Apollo', h: '4' },
          ],
        },
      ),
      { r0m: '4', r0t: '0.00', r1m: '3', r1t: '0.00' },
    );
  });
  test('blank lines with pre-filled zeros', async () => {
    got(
      await once(
        form(
          `<table><tr><th>Task<th>Hours${times(3, (i) => `<tr><td><input name="t${i}" value="${i ? '' : 'Old'}"><td><input name="h${i}" value="${i ? '0.00' : '2.00'}">`)}</table>`,
        ),
        [each([fill('Task', '{{item.t}}'), fill('Hours', '{{item.h}}')])],
        rows('t', 'h'),
        {
          lines: [
            { t: 'A', h: '3' },
            { t: 'B', h: '4' },
          ],
        },
      ),
      { t0: 'Old', h0: '2.00', t1: 'A', h1: '3', t2: 'B', h2: '4' },
    );
  });
  test('a saved line at the first option with an empty note is left alone', async () => {
    got(
      await once(
        form(
          `<table><tr><th>Product<th>Qty<th>Note${times(2, (i) => `<tr><td><select name="p${i}">${i ? '<option value="">Choose</option>' : ''}<option ${i ? '' : 'selected'}>Bolt<option>Nut</select><td><input name="q${i}" value="${i ? '' : '1'}"><td><input name="n${i}">`)}</table>`,
        ),
        [each([fill('Product', '{{item.p}}'), fill('Qty', '{{item.q}}'), fill('Note', 'x')])],
        rows('p', 'q'),
        { lines: [{ p: 'Nut', q: '5' }] },
      ),
      { p0: 'Bolt', q0: '1', n0: '', p1: 'Nut', q1: '5', n1: 'x' },
    );
  });
  test('add-line with numbered labels, then another count', async () => {
    const html = form(
      `<div id="ls"></div><button type="button" id="add">+ Add line</button>${box('Comment', 'c')}`,
      js(
        `let n=0;add.onclick=()=>{n++;ls.insertAdjacentHTML('beforeend','<fieldset><legend>Line '+n+'</legend><label>Item <input name="i'+n+'"></label><label>Qty <input name="q'+n+'" value="1"></label><button type="button">Remove</button></fieldset>')}`,
      ),
    );
    const run = await chore(
      html,
      [each([fill('Item', '{{item.i}}'), fill('Qty', '{{item.q}}')], { add: 'Add line' }), fill('Comment', 'k'), SAVE],
      rows('i', 'q'),
    );
    got(await run({ lines: [{ i: 'A', q: '1' }] }), { i1: 'A', q1: '1', c: 'k' });
    got(
      await run({
        lines: [
          { i: 'A', q: '1' },
          { i: 'A', q: '2' },
          { i: 'C', q: '3' },
        ],
      }),
      { i1: 'A', q1: '1', i2: 'A', q2: '2', i3: 'C', q3: '3', c: 'k' },
    );
  });
  test('grouped headings with colspan and rowspan', async () => {
    got(
      await once(
        form(
          `<table><thead><tr><th rowspan="2">Name<th colspan="2">Hours<tr><th>Regular<th>Overtime<tbody><tr><td rowspan="2">Ada<td><input name="a"><td><input name="b"><tr><td colspan="2">on leave Friday<tr><td>Bob<td><input name="c"><td><input name="d"></table>`,
        ),
        [fill({ find: 'Regular', row: 'Bob' }, '8'), fill({ find: 'Overtime', row: 'Ada' }, '2')],
      ),
      { a: '', b: '2', c: '8', d: '' },
    );
  });
  test('div grid with one heading row', async () => {
    const row = (cells) => `<div style="display:grid;grid-template-columns:200px 200px">${cells}</div>`;
    got(
      await once(
        form(
          row('<div>Item</div><div>Qty</div>') +
            times(3, (i) => row(`<div><input name="a${i}"></div><div><input name="b${i}"></div>`)),
        ),
        [each([fill('Item', '{{item.i}}'), fill('Qty', '{{item.q}}')])],
        rows('i', 'q'),
        {
          lines: [
            { i: 'A', q: '2' },
            { i: 'B', q: '3' },
          ],
        },
      ),
      { a0: 'A', b0: '2', a1: 'B', b1: '3', a2: '', b2: '' },
    );
  });
});

describe('second run', () => {
  async function twice(first, second, steps, fields) {
    const run = await chore(first, steps);
    const taught = await run();
    expect(taught.status, `FIRST RUN: ${taught.message}`).toBe('succeeded');
    const result = await run({}, second);
    return fields ? got(result, fields) : stopped(result);
  }
  test('positional names shift with the record', async () => {
    const html = (...labels) =>
      form(labels.map((l, i) => box(l, `attrs[${i}][value]`, `id="attrs_${i}_value"`)).join(''));
    await twice(html('Colour', 'Size'), html('Size', 'Weight', 'Colour'), [fill('Size', 'L'), SAVE], {
      'attrs[0][value]': 'L',
      'attrs[1][value]': '',
      'attrs[2][value]': '',
    });
  });
  test('a record without the taught positional field', async () => {
    const html = (...labels) =>
      form(labels.map((l, i) => box(l, `attrs[${i}][value]`, `id="attrs_${i}_value"`)).join(''));
    await twice(html('Colour', 'Size'), html('Colour', 'Weight'), [fill('Size', 'L'), SAVE]);
  });
  test('a Next link whose address was that of another link', async () => {
    const dest = site.serve(form(box('Note', 'n')));
    const html = (n) =>
      `<h1>Week ${n}</h1><a href="${dest.path}?w=${n - 1}">Previous week</a> <a href="${dest.path}?w=${n}">This week</a> <a href="${dest.path}?w=${n + 1}">Next week</a>`;
    const run = await chore(html(5), [click('This week'), fill('Note', 'x'), SAVE]);
    expect((await run()).status).toBe('succeeded');
    const result = await run({}, html(6));
    expect(result.status, result.message).toBe('succeeded');
    expect(dest.sent()).toHaveLength(2);
  });
  test('a status button that shows the value of the record', async () => {
    const html = (n, s) =>
      form(
        `<h2>Ticket ${n}</h2>${dropdown('Status', 's', ['Open', 'Pending', 'Closed']).replace('Choose…', s)}${dropdown('Previous status', 'p', ['Open', 'Pending', 'Closed']).replace('Choose…', s === 'Open' ? 'Pending' : 'Open')}`,
        DROPDOWNS,
      );
    await twice(html(1, 'Open'), html(2, 'Pending'), [fill('Status', 'Closed'), SAVE], { s: 'Closed', p: '' });
  });
  test('a stock count in a label', async () => {
    const html = (n) => form(box(`Quantity (${n} in stock)`, 'q'));
    await twice(html(3), html(41), [fill('Quantity (3 in stock)', '2'), SAVE], { q: '2' });
  });
  test('a row with data becomes twins: must not pick by what was learnt', async () => {
    const html = (...ids) =>
      `<h1>Pending</h1><table><tr><th>Name<th>Amount<th>${ids.map((id) => `<tr><td>Ada<td>${id}0<td><form method="post"><input type="hidden" name="id" value="${id}"><button>Approve</button></form>`).join('')}</table>`;
    await twice(html(1), html(7, 8), [submit('Approve')]);
  });
  test('collecting beside a label on another record', async () => {
    const html = (a, b, extra = '') => `<h1>Order</h1><dl>${extra}<dt>Ordered<dd>${a}<dt>Shipped<dd>${b}</dl>`;
    const run = await chore(html('5', '3'), [collect('n', 'Shipped')]);
    expect((await run()).status).toBe('succeeded');
    const result = await run({}, html('3', '5', '<dt>Returned<dd>3'));
    expect(result.status, result.message).toBe('succeeded');
    expect(JSON.stringify(result)).toContain('"n":"5"');
  });
  test('generated ids that shift with the number of rows', async () => {
    const html = (n) =>
      form(
        `${times(n, (i) => `<p><label for="mat-input-${i}">Phone ${i + 1}</label><input id="mat-input-${i}"></p>`)}<p><label for="mat-input-${n}">Remark</label><input id="mat-input-${n}" oninput="r.value=this.value"></p><input type="hidden" id="r" name="r">`,
      );
    await twice(html(3), html(1), [fill('Remark', 'x'), SAVE], { r: 'x' });
  });
  test('the taught person is no longer in the list', async () => {
    const html = (...names) =>
      form(
        names
          .map((n, i) => `<p><label><input type="checkbox" name="who" value="${n}" id="who_${i}"> ${n}</label>`)
          .join(''),
      );
    await twice(html('Ann Lee', 'Bob Ray'), html('Ann Lee', 'Bob Ray Jr'), [fill('Bob Ray', 'true'), SAVE]);
  });
  test('redesign with the target removed and a kindred field added', async () => {
    await twice(
      form(box('Name', 'name') + box('Email', 'email', 'type="email"')),
      form(box('Name', 'name') + box("Manager's email", 'manager_email', 'type="email"')),
      [fill('Email', 'a@b.example'), SAVE],
    );
  });
  test('Save is removed and Save and send is new', async () => {
    await twice(form(box('Name', 'n')), form(box('Name', 'n'), '', '<button>Save and email customer</button>'), [
      fill('Name', 'Ada'),
      SAVE,
    ]);
  });
  test('the named section is missing on this record', async () => {
    const section = (s, n) => `<fieldset><legend>${s}</legend>${box('Street', n)}</fieldset>`;
    await twice(
      form(section('Shipping address', 'addr[0][street]')),
      form(section('Billing address', 'addr[0][street]')),
      [fill({ find: 'Street', within: 'Shipping address' }, 'Elm'), SAVE],
    );
  });
});

describe('variants of these', () => {
  test('switches with the text before them, only the second is set', async () => {
    const row = (label, name) =>
      `<div style="display:flex;gap:20px"><div><strong>${label}</strong></div><label class="switch"><input type="checkbox" name="${name}" style="opacity:0;width:0;height:0"><span style="display:inline-block;width:40px;height:20px;background:#ccc"></span></label></div>`;
    got(
      await once(form(row('Email alerts', 'email') + row('SMS alerts', 'sms') + row('Push alerts', 'push')), [
        fill('SMS alerts', 'true'),
      ]),
      { sms: 'on' },
    );
  });
  test('the same with a line of help', async () => {
    const row = (label, name) =>
      `<div style="display:flex;gap:20px"><div><strong>${label}</strong><br><small>Sent at once</small></div><label class="switch"><input type="checkbox" name="${name}" style="opacity:0;width:0;height:0"><span style="display:inline-block;width:40px;height:20px;background:#ccc"></span></label></div>`;
    got(
      await once(form(row('Email alerts', 'a') + row('SMS alerts', 'b') + row('Push alerts', 'c')), [
        fill('SMS alerts', 'true'),
      ]),
      { b: 'on' },
    );
  });
  test('autocomplete that has the class, and subtitles', async () => {
    got(
      await once(
        autocomplete(
          50,
          [
            [1, 'Acme Ltd', 'Rome'],
            [2, 'Acme', 'Oslo'],
          ],
          'class="autocomplete"',
        ),
        [fill('Customer', 'Acme')],
      ),
      { c: 'Acme', id: '2' },
    );
  });
});
