import '../parts/jquery-global.js';
import 'jquery-ui/dist/jquery-ui.js';
import 'codemirror/lib/codemirror.css';
import 'jquery-ui/dist/themes/base/jquery-ui.css';
import 'jquery-ui-timepicker-addon/dist/jquery-ui-timepicker-addon.css';
import 'jquery-ui-timepicker-addon';
import ace from 'ace-builds';
import { Cascader } from 'antd';
import AutoNumeric from 'autonumeric';
import CodeMirror from 'codemirror';
import dayjs from 'dayjs';
import $ from 'jquery';
import { createRoot } from 'react-dom/client';
import { root, saving } from '../parts/form.js';
import { optionsOf } from '../parts/options.js';

const within = (label, ...towns) => ({ ...optionsOf(label)[0], children: optionsOf(...towns) });
const PLACES = [within('Norway', 'Bergen', 'Oslo'), within('Netherlands', 'Bergen op Zoom', 'Bergen')];

const field = (label, control, id = '') =>
  `<div style="margin-bottom: 16px"><label ${id && `for="${id}"`} style="display: block">${label}</label>${control}</div>`;

root.innerHTML = `
  <form>
    ${field('Price', '<input id="f1">', 'f1')}
    ${field('Starts', '<input id="f2">', 'f2')}
    ${field('Ends', '<input id="f3">', 'f3')}
    ${field('Office', '<div id="f4"></div>')}
    ${field('Script', '<textarea id="f5">old();</textarea>', 'f5')}
    ${field('Query', '<div id="f6" style="height: 80px">select 1</div>')}
    <button>Save</button>
  </form>
  <style>.CodeMirror { height: 80px; border: 1px solid #ccc }</style>`;

const price = new AutoNumeric('#f1', { decimalCharacter: ',', digitGroupSeparator: '.', decimalPlaces: 3 });
const [starts, ends] = ['#f2', '#f3'].map((id) =>
  $(id).datetimepicker({ timeFormat: 'HH:mm:ss', defaultDate: new Date(2031, 8, 1) }),
);
const script = CodeMirror.fromTextArea($('#f5')[0], { lineNumbers: true });
const query = ace.edit('f6', { useWorker: false });
let office = null;
createRoot($('#f4')[0]).render(
  <Cascader
    options={PLACES}
    onChange={(path) => {
      office = path.join('/');
    }}
  />,
);

const momentOf = (box) => (box.val() ? dayjs(box.datetimepicker('getDate')).format('YYYY-MM-DD HH:mm:ss') : null);

const readState = () => ({
  price: price.getNumber(),
  starts: momentOf(starts),
  ends: momentOf(ends),
  office,
  script: script.getValue(),
  query: query.getValue(),
});

root.querySelector('form').addEventListener('submit', saving(readState));
