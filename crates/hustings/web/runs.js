// Running, killing a node at the moment shown, and comparing algorithms.

const S_COMPARED = ['vigil', 'minfind', 'dotro', 'brogo', 'ftsp', 'wbs'];

/** Fires `replay` when one is loaded, with its warnings, and `failure` with the message. */
class Runs extends EventTarget {
  /** Counts runs begun and cancelled, so that a late answer is known for one. */
  #turn = 0;
  #busy = false;
  /** A run waits for this, or the cancellation could overtake it. @type {Promise<unknown>} */
  #cancelled = sCall('cancel');

  /** @param {Store} store @param {Player} player */
  constructor(store, player) {
    super();
    this.store = store;
    this.player = player;
    sById('run').addEventListener('click', () => this.run());
    sById('cancel').addEventListener('click', () => this.cancel());
    sById('compare').addEventListener('click', () => this.#compare());
    sById('compare-dialog').addEventListener('close', () => sById('cancel').hidden && this.cancel());
    sById('kill-leader').addEventListener('click', () => this.#kill('leader'));
    sById('kill-node').addEventListener('click', () => this.#kill(player.map.network.ids[player.selected]));
    player.addEventListener('time', () => (sById('moment').textContent = `at ${hTime(player.time * 1e6)}`));
    const offer = () => {
      sById('kill-node').disabled = player.selected < 0;
      sById('kill-node').textContent = player.selected < 0 ? 'Kill a node' : `Kill node ${hShorten(player.map.network.ids[player.selected], 14)}`;
      sById('kill-node').title = player.selected < 0 ? 'Click a node first' : '';
    };
    player.addEventListener('select', offer);
    offer();
  }

  cancel() {
    this.#turn++;
    if (this.#busy) this.#cancelled = sCall('cancel').catch(sFail);
    this.#busy = false;
    this.#showRunning(false);
  }

  /** Runs the document and plays it, from `from` seconds if given. @param {number} [from] */
  async run(from) {
    const { player } = this;
    this.cancel();
    sNotify('');
    this.#showRunning(true);
    const answer = await this.#ask('run', this.store.document);
    if (!answer) return;
    this.#showRunning(false);
    if (answer instanceof Error) return void this.dispatchEvent(new CustomEvent('failure', { detail: sCause(answer) }));
    player.map.select(-1);
    // The player's panels take room from the map.
    player.load(answer.replay, { fit: player.map.visible.length === player.map.world.length });
    player.seek(from ?? 0);
    if (player.time * 1e6 < answer.replay.caption.end - 1) player.play();
    else if (from !== undefined) sNotify(`The run ends here, as ${this.store.document.options.until ? '“Run until” says' : 'no node has anything left to do'}.`);
    const { program, options } = this.store.document, { frames, chart, caption } = answer.replay;
    if (program === 'project' && !options.until && frames.from.length < chart.sent) {
      sNotify(`This project runs for ${hTime(caption.end, true)}. To follow every frame, shorten “Run until”.`);
    }
    player.element.focus();
    this.dispatchEvent(new CustomEvent('replay', { detail: answer.warnings }));
  }

  /** The answer or the error, or null if it was cancelled. @param {string} call @param {StudioDocument} asked */
  async #ask(call, asked) {
    const turn = this.#turn;
    await this.#cancelled;
    if (turn !== this.#turn) return null;
    this.#busy = true;
    const answer = await sCall(call, asked).catch((error) => error);
    if (turn !== this.#turn) return null;
    this.#busy = false;
    return answer;
  }

  /** @param {boolean} running */
  #showRunning(running) {
    sById('run').hidden = sById('compare').hidden = running;
    sById('cancel').hidden = !running;
  }

  /** A run repeats itself exactly up to a new fault, so it is run again and resumed there. @param {string} who */
  #kill(who) {
    const at = Number(this.player.time.toFixed(6));
    this.store.setOption('kill', [...(this.store.document.options.kill ?? []), `${who}@${at}s`]);
    this.run(at);
  }

  async #compare() {
    const now = this.store.document, table = sById('comparison');
    /** @type {[string, Partial<StudioDocument>][]} */
    const rivals = S_COMPARED.map((name) => [name, { program: 'algorithm', options: { ...now.options, algorithm: [name] } }]);
    if (now.program === 'script') rivals.unshift([now.script, {}]);
    const rows = rivals.map(([name]) => hElement('tr', '', hElement('th', '', name), Object.assign(hElement('td', '', 'Waiting…'), { colSpan: 7 })));
    table.replaceChildren(...rows);
    sById('compare-dialog').showModal();
    /** @type {Map<HTMLElement, number>[]} */
    const columns = [new Map(), new Map(), new Map(), new Map()];
    for (const [nth, [, changes]] of rivals.entries()) {
      const status = rows[nth].cells[1];
      status.textContent = 'Running…';
      const report = await this.#ask('report', { ...now, ...changes, boundary: false });
      if (!report) return;
      if (report instanceof Error) {
        status.textContent = sCause(report);
        continue;
      }
      const watch = hButton('Watch', `Watch ${rivals[nth][0]}`, () => {
        sById('compare-dialog').close();
        this.store.edit(changes);
        this.run();
      });
      status.replaceWith(...sReportCells(report, columns), hElement('td', '', watch));
    }
  }
}

/** A row of the comparison. Each of `columns` gains a bar, and is scaled again. @param {ElectionReport} report @param {Map<HTMLElement, number>[]} columns */
function sReportCells(report, columns) {
  const { correct, leaders, findings } = report;
  const verdict = hElement('span', correct ? 's-right' : 's-wrong', correct ? 'Right' : 'Wrong');
  /** @type {[number | null, (value: number) => string][]} */
  const figures = [
    [report.agreed_s, (seconds) => hTime(seconds * 1e6)],
    [report.transmissions_to_agree, hDigits],
    [report.energy_to_agree_j, (joules) => `${hDigits(Number(joules.toPrecision(3)))} J`],
    [report.transmissions, hDigits],
  ];
  const cells = figures.map(([value, write], column) => {
    if (value === null) return hElement('td', '', '–');
    const bar = hElement('span', 's-bar'), most = Math.max(...columns[column].set(bar, value).values());
    for (const [other, size] of columns[column]) other.style.width = `${Math.max(2, (100 * size) / (most || 1))}%`;
    return hElement('td', '', write(value), bar);
  });
  if (!correct) cells.splice(0, 3, Object.assign(hElement('td', 's-finding', findings[0] ?? ''), { colSpan: 3, title: findings.join('\n') }));
  const led = leaders.length > 3 ? sCount(leaders.length, 'leader') : hShorten(leaders.join(', '), 24) || 'none';
  return [hElement('td', '', verdict), hElement('td', '', led), ...cells];
}
