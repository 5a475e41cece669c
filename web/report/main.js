import {html} from './dom.js';
import {Page} from './page.js';
import {loadReport, loadScene} from './scene.js';
import {parseView} from './view.js';

async function start() {
  const report = await loadReport();
  return new Page(await loadScene(report, parseView(report.index, location.hash), null));
}

// After an error, the whole page is replaced: a half-redrawn one would mix the figures of two views.
addEventListener('unhandledrejection', ({reason}) => {
  const advice = 'It needs a browser from 2023 or later. Check also that the file is complete.';
  document.body.replaceChildren(html('p', {class: 'caution'}, `This report cannot be shown (${reason}). ${advice}`));
});
start();
