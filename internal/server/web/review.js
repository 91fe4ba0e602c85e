import {correct, model} from './api.js';
import {$, chip, classOptions, el, fill, neighbour, number, percent, plural} from './dom.js';
import {JobPanel, download} from './job.js';
import {Source, labelledFile} from './source.js';

const panel = new JobPanel($('review-job')), exporter = new JobPanel($('review-export'));
const source = new Source($('review-source'), {
  ...labelledFile,
  prompt: 'Or drop a labelled file here',
  onChange: ready => { $('review-file').hidden = !ready; },
});
const other = $('review-other');

// A suspect gains "decided", the reviewer's label, and "saved", the one last applied or downloaded.
let suspects = [], at = 0, ofModel = false;

const changed = () => suspects.filter(s => (s.decided ?? s.label) !== s.label);
const unsaved = () => suspects.filter(s => (s.decided ?? s.label) !== (s.saved ?? s.label));

async function audit(request) {
  if (unsaved().length > 0 && !confirm('Discard the decisions that are not saved?')) return;
  suspects = [];
  $('review-deck').hidden = true;
  const job = await panel.run('Auditing', {...request, kind: 'audit'});
  if (!job) return;
  const {rows, total} = job.result;
  ({suspects} = job.result);
  if (total === 0) return $('review-job').append(el('p', {role: 'status'}, `None of the ${number(rows)} labels looks wrong.`));
  ofModel = !request.upload;
  const labels = suspects.flatMap(s => [s.label, s.suggested]);
  fill($('review-classes'), classOptions([...new Set(ofModel ? Object.keys(model.classes) : labels)]));
  fill($('review-count'), `${plural(total, 'suspect')} `, el('small', {}, `in ${plural(rows, 'row')}`, total > suspects.length && `; the worst ${number(suspects.length)} shown`));
  fill($('review-list'), suspects.map((s, i) => el('li', {onclick: () => go(i)}, el('bdi', {}, s.text), el('span'))));
  fill($('review-saved'));
  $('review-deck').hidden = false;
  go(0);
  $('review-deck').scrollIntoView({block: 'nearest'});
}

function go(to) {
  const list = $('review-list');
  list.querySelector('[aria-current]')?.removeAttribute('aria-current');
  at = Math.max(0, Math.min(to, suspects.length - 1));
  const item = list.children[at];
  item.ariaCurrent = 'true';
  list.scrollTop = item.offsetTop - list.clientHeight / 2;
  drawSuspect(suspects[at]);
  drawButtons();
  $('review-card').focus({preventScroll: true});
}

function drawSuspect(s) {
  const side = (name, label, share) => el('div', {}, el('h3', {}, name), chip(label), share > 0 && el('small', {}, ` ${percent(share)} of the vote`));
  fill($('review-suspect'),
    el('h3', {}, `${at + 1} of ${number(suspects.length)} · row ${s.row}`, s.conflicts && ` · a copy in row ${s.conflicts.join(', ')} has another label`),
    el('blockquote', {dir: 'auto'}, s.text),
    el('div', {className: 'sides'},
      side('Labelled', s.label, s.label_share), side('Suggested', s.suggested, s.suggested_share), s.decided && side('Your decision', s.decided)));
  fill($('review-evidence'), s.neighbours.length > 0 && [el('h3', {}, 'Nearest rows'), el('ol', {}, s.neighbours.map(n => neighbour(n)))]);
}

function drawButtons() {
  const count = unsaved().length;
  Object.assign($('review-apply'), {hidden: !ofModel || model.read_only, disabled: count === 0, textContent: `Apply ${plural(count, 'change')}`});
  $('review-download').disabled = changed().length === 0;
}

function decide(label) {
  const s = suspects[at];
  s.decided = label;
  fill($('review-list').children[at].lastChild, label === s.label ? 'kept' : chip(label));
  go(at + 1);
}

const keys = new Map(Object.entries({
  y: () => decide(suspects[at].suggested),
  n: () => decide(suspects[at].label),
  o: () => other.label.focus(),
  ArrowRight: () => go(at + 1),
  ArrowLeft: () => go(at - 1),
  j: () => go(at + 1),
  k: () => go(at - 1),
}));

async function apply() {
  const batch = unsaved().map(s => [s, s.decided]);
  $('review-apply').disabled = true;
  fill($('review-saved'), 'Saving…');
  try {
    // The text makes sure that the row is still the one that was reviewed.
    const {relabelled} = await correct({relabel: batch.map(([{row, text}, label]) => ({row, text, label}))});
    for (const [s, label] of batch) s.saved = label;
    fill($('review-saved'), `Saved: ${plural(relabelled, 'row')} relabelled in the model.`);
  } catch (error) {
    fill($('review-saved'), el('span', {className: 'problem'}, error.message));
  }
  drawButtons();
}

async function exportDecisions() {
  const decided = suspects.map(s => [s, s.decided]);
  const decisions = changed().map(({row, label, decided, text}) => ({row, label, new_label: decided, text}));
  const job = await exporter.run('Writing', {kind: 'decisions', decisions});
  if (!job) return;
  download(job.files[0]).click();
  if ($('review-apply').hidden) for (const [s, label] of decided) s.saved = label;
  fill($('review-saved'), 'To apply the file: ', el('code', {}, `kith update MODEL --relabel ${job.files[0].save_as}`));
}

document.addEventListener('keydown', event => {
  const action = keys.get(event.key) ?? keys.get(event.key.toLowerCase());
  const isElsewhere = event.target.closest('input, select, textarea, dialog') || !$('review-deck').offsetParent;
  if (event.key === 'Escape' && event.target === other.label) $('review-card').focus();
  if (!action || isElsewhere || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  action();
});
for (const button of document.querySelectorAll('[data-key]')) button.onclick = keys.get(button.dataset.key);
other.onsubmit = event => {
  event.preventDefault();
  const label = other.label.value.trim();
  other.reset();
  if (label) decide(label);
};
$('review-model').onclick = () => audit({});
$('review-file').onclick = () => audit(source.request());
$('review-apply').onclick = apply;
$('review-download').onclick = exportDecisions;
addEventListener('beforeunload', event => { if (unsaved().length > 0) event.preventDefault(); });
