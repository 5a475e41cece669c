import {unpack} from './data.js';
import {html} from './dom.js';
import {Page} from './page.js';
import {loadScene} from './scene.js';
import {parseView} from './view.js';

async function start() {
  const index = await unpack('index');
  return new Page(await loadScene(index, parseView(index, location.hash), null, false));
}

start().catch((error) => {
  const advice = 'It needs a browser from 2023 or later, and all of the file.';
  document.body.append(html('p', {class: 'caution'}, `This report cannot be shown (${error}). ${advice}`));
  throw error;
});
