import {$, el, fill} from './dom.js';
import {JobPanel, download} from './job.js';
import {Source, labelledFile} from './source.js';

const form = $('experiment-form'), output = $('experiment-result');
const controls = form.elements;
const panel = new JobPanel($('experiment-job'));
const source = new Source($('experiment-source'), {
  ...labelledFile,
  prompt: 'Drop a labelled file here, or choose one',
  onChange: ready => {
    panel.clear();
    output.hidden = true;
    form.hidden = !ready;
  },
});

// A control that does not apply is disabled, and so left out of the request.
function showControls() {
  const kind = controls.kind.value;
  const sized = kind === 'reduce' && 'sized' in controls.method.selectedOptions[0].dataset;
  for (const field of form.querySelectorAll('[data-for]')) {
    field.hidden = field.control.disabled = field.dataset.for === 'sized' ? !sized : field.dataset.for !== kind;
  }
}

// frame shows a report, which runs no script, at its full height.
function frame(url) {
  const node = el('iframe', {title: 'Report', sandbox: 'allow-same-origin', src: url, onload: () => {
    const page = node.contentDocument.documentElement;
    new ResizeObserver(() => { node.style.height = `${page.offsetHeight + 1}px`; }).observe(page);
  }});
  return node;
}

async function run() {
  output.hidden = true;
  const choices = Object.fromEntries(new FormData(form));
  const title = {tune: 'Tuning', compare: 'Comparing', reduce: 'Reducing'}[choices.kind];
  const job = await panel.run(title, {...source.request(), ...choices, to: source.format()});
  if (!job) return;
  const [report, ...others] = job.files;
  const model = choices.kind === 'compare' ? 'Download the winning model' : 'Download the model';
  fill(output,
    el('div', {className: 'row'},
      others.map(file => download(file, file.name === 'model.kith' ? model : 'Download the reduced set', 'button primary')),
      download(report, 'Download the report')),
    frame(report.url));
  output.hidden = false;
}

form.onchange = showControls;
form.onsubmit = event => {
  event.preventDefault();
  run();
};
showControls();
