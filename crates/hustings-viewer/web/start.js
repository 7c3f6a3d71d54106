// Starts the stand-alone page. Scripts and tests reach the player as `window.player`.
{
  /** @type {ReplayData} */
  const replay = JSON.parse(document.getElementById('replay')?.textContent ?? '');
  const player = new Player(document.body);
  document.title = `${replay.caption.title} · Hustings`;
  player.load(replay);
  Object.assign(window, { player });
}
