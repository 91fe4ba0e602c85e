import {model, refreshModel} from './api.js';
import {$, classOptions, el, fill, plural, say} from './dom.js';
import './try.js';
import './batch.js';
import './experiment.js';
import './review.js';

function showView() {
  const links = [...document.querySelectorAll('nav a')];
  const current = links.find(link => link.hash === location.hash) ?? links[0];
  for (const link of links) {
    link.ariaCurrent = link === current ? 'page' : null;
    document.querySelector(`[data-view="${link.hash.slice(1)}"]`).hidden = link !== current;
  }
}

function showModel() {
  const {name, rows, classes, settings} = model;
  const kind = {knn: `kNN, k = ${settings.k}`, nb: 'Naive Bayes', svm: 'SVM', blend: 'blend'}[settings.model];
  const facts = [plural(rows, 'row'), plural(Object.keys(classes).length, 'class', 'classes'), kind];
  fill($('model'), el('bdi', {}, name), ` · ${facts.join(' · ')}`, model.read_only && ' · read-only');
  fill($('classes'), classOptions(Object.keys(classes)));
}

async function watchModel() {
  const interval = 5000;
  try {
    if (!document.hidden || !model) await refreshModel();
    say($('trouble'), model.reload_error && `The model file cannot be loaded, so the last good one is served: ${model.reload_error}`);
  } catch (error) {
    say($('trouble'), error.message);
  }
  setTimeout(watchModel, interval);
}

addEventListener('hashchange', showView);
document.addEventListener('model', showModel);
showView();
watchModel();
