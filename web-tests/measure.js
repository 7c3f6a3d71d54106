// Measures the replay page: its size, the time to open it, and frames a second while panning and playing.
// Usage: HUSTINGS=target/release/hustings node web-tests/measure.js
import { launch, newPage } from './browser.js';
import { record } from './replay.js';

const RUNS = [
  'elect --nodes 1000',
  'elect --nodes 1000 --kill leader@60s --loss 10% --until 1h',
  'elect --nodes 1000 --algorithm minfind',
  'boundary --nodes 1000',
  'elect --nodes 10000 --kill leader@60s',
  'elect --nodes 10000 --algorithm brogo',
];

/** In the page: the rate of animation frames over some seconds, while `action` goes on. */
async function framesASecond([action, seconds]) {
  const { player } = window, { map } = player;
  const frame = () => new Promise(requestAnimationFrame);
  map.fit();
  if (action === 'pan zoomed') map.zoom(3);
  player.seek(action === 'play' ? 0 : Infinity);
  if (action === 'play') player.play();
  const start = await frame();
  let [count, now] = [0, start];
  for (; now - start < seconds * 1e3 && (action !== 'play' || player.playing); count++) {
    if (action !== 'play') map.setCamera({ x: map.camera.x + (8 * Math.cos(count / 10)) / map.camera.scale });
    now = await frame();
  }
  player.pause();
  return Math.round((count * 1e3) / (now - start));
}

const browser = await launch();
const rows = {};
for (const run of RUNS) {
  const { url, bytes } = record(...run.split(' '));
  const { page } = await newPage(browser);
  await page.goto(url);
  // From the start of navigation until the first map is on the screen.
  const opened = await page.evaluate(async () => {
    await new Promise(requestAnimationFrame);
    await new Promise(setTimeout);
    return performance.now();
  });
  rows[run] = { MB: Number((bytes / 1e6).toFixed(2)), 'opens, ms': Math.round(opened) };
  for (const action of [['pan', 2], ['pan zoomed', 2], ['play', 10]]) {
    rows[run][`${action[0]}, fps`] = await page.evaluate(framesASecond, action);
  }
  await page.close();
}
await browser.close();
console.table(rows);
