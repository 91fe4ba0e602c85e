import {call, discard} from './api.js';
import {el, fill} from './dom.js';

const pause = milliseconds => new Promise(resolve => setTimeout(resolve, milliseconds));

// A JobPanel runs one job at a time, and shows its progress, notices and error.
export class JobPanel {
  #node;
  #abort = null;

  constructor(node) {
    this.#node = node;
    node.className = 'job';
    addEventListener('pagehide', event => event.persisted || this.clear());
  }

  // clear cancels the job, and deletes its files.
  clear() {
    this.#abort?.abort();
    fill(this.#node);
  }

  // watch shows the progress of some work, and gives its result, or null if it fails or is cancelled.
  async watch(title, work) {
    this.clear();
    const {signal} = this.#abort = new AbortController();
    const bar = el('progress'), stage = el('span', {role: 'status'}, `${title}…`);
    const cancel = el('button', {className: 'cancel', onclick: () => {
      this.clear();
      fill(this.#node, el('p', {className: 'soft', role: 'status'}, 'Cancelled.'));
    }}, 'Cancel');
    fill(this.#node, el('div', {className: 'progress'}, stage, bar, cancel));
    const show = status => {
      stage.textContent = status.stage ? `${title}: ${status.stage}…` : `${title}…`;
      if (status.total > 1) bar.value = status.done / status.total;
      else bar.removeAttribute('value');
    };
    try {
      const result = await work(signal, show);
      signal.throwIfAborted();
      fill(this.#node, result.notices?.length > 0 && el('ul', {className: 'notices'}, result.notices.map(notice => el('li', {}, notice))));
      return result;
    } catch (error) {
      if (!signal.aborted) fill(this.#node, el('p', {className: 'problem', role: 'alert'}, error.message));
      return null;
    }
  }

  run(title, request) {
    return this.watch(title, (signal, show) => runJob(request, signal, show));
  }
}

// runJob gives the job's notices, its files with their URLs, and its result if it has one.
export async function runJob(request, signal, show) {
  const path = `workbench/jobs/${(await call('POST', 'workbench/jobs', request)).id}`;
  if (signal.aborted) discard(path);
  signal.addEventListener('abort', () => discard(path));
  for (let wait = 20; ; wait = Math.min(2 * wait, 250)) {
    await pause(wait);
    const status = await call('GET', `${path}/status`, undefined, signal);
    if (status.state === 'failed') throw new Error(status.error);
    show(status);
    if (status.state === 'running') continue;
    const files = status.files.map(file => ({...file, url: `${path}/files/${file.name}`}));
    const result = files.find(file => file.name === 'result.json');
    return {notices: status.notices, files, result: result && await call('GET', result.url, undefined, signal)};
  }
}

export function download({url, save_as}, text, className = 'button') {
  return el('a', {href: url, download: save_as, className}, text);
}
