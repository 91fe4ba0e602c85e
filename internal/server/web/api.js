import {$, colour} from './dom.js';

// The token lives in this tab alone, and travels only in a header.
const tokenKey = 'kith-token';
let asking = null;

function askForToken(refused) {
  const dialog = $('sign-in');
  asking ??= new Promise(resolve => {
    $('sign-in-refused').hidden = !refused;
    dialog.showModal();
    dialog.onclose = () => {
      const form = dialog.querySelector('form');
      sessionStorage.setItem(tokenKey, form.token.checkValidity() ? form.token.value.trim() : '');
      form.reset();
      asking = null;
      resolve();
    };
  });
  return asking;
}

// call sends a value as JSON, or a file as it is, and returns the answer or throws its error.
export async function call(method, path, body, signal) {
  const wellFormed = (_, value) => typeof value === 'string' ? value.toWellFormed() : value;
  for (;;) {
    const token = sessionStorage.getItem(tokenKey);
    const response = await fetch(path, {
      method, signal, keepalive: method === 'DELETE',
      headers: token ? {Authorization: `Bearer ${token}`} : {},
      body: body instanceof File ? body : JSON.stringify(body, wellFormed),
    }).catch(error => {
      throw signal?.aborted ? error : new Error('The server does not answer. Is kith serve still running?');
    });
    if (response.status === 401) {
      await askForToken(Boolean(token));
      continue;
    }
    const answer = await response.json();
    if (!response.ok) throw new Error(answer.error);
    return answer;
  }
}

// discard deletes an upload or a job. If that fails, it expires anyway.
export const discard = path => call('DELETE', path).catch(() => {});

export let model = null;

// refreshModel sends the document a "model" event if the served model has changed.
export async function refreshModel() {
  const before = JSON.stringify(model);
  model = await call('GET', 'v1/model');
  Object.keys(model.classes).forEach(colour);
  if (JSON.stringify(model) !== before) document.dispatchEvent(new Event('model'));
}

export async function correct(changes) {
  const applied = await call('POST', 'v1/corrections', changes);
  await refreshModel();
  return applied;
}
