// A small shop that is put under load for a fixed time: node server.js SECONDS
const {spawn} = require('node:child_process');
const http = require('node:http');
const path = require('node:path');

const PRODUCTS = Array.from({length: 3000}, (_, id) => ({id, name: `<Item ${id}>`, price: (id * 7919) % 1000}));

/** @param {number} page */
function findProducts(page) {
  return PRODUCTS.filter(({id}) => (id + page) % 3).sort((a, b) => a.price - b.price);
}

/** @param {typeof PRODUCTS} products */
function renderPage(products) {
  let html = '';
  for (const {name, price} of products) {
    html += `<li>${name.replaceAll('<', '&lt;').replaceAll('>', '&gt;')}: ${price.toFixed(2)}</li>`;
  }
  return Buffer.from(html);
}

let pages = 0;
const server = http.createServer((request, response) => {
  const products = findProducts(pages++);
  response.end(renderPage(products));
});

server.listen(0, '127.0.0.1', () => {
  const {port} = /** @type {import('node:net').AddressInfo} */ (server.address());
  const load = spawn('python3', [path.join(__dirname, 'load.py'), String(port), process.argv[2]], {stdio: 'inherit'});
  load.on('exit', (status) => process.exit(status ?? 1));
});
