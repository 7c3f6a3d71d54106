// The column beside the map: the selected node, the leaders, the legend, scripts' output and the result.

const H_MOST_LINES = 12;

/** @param {LegendEntry} entry */
function hSwatch({ glyph, colour }) {
  const canvas = hElement('canvas', 'h-swatch');
  glyph(hContext(canvas, 18, 18), 9, 9, glyph === H_GLYPHS.star ? 7.5 : glyph === H_GLYPHS.cross ? 4 : 5.5, colour);
  return canvas;
}

/** @param {string} heading @param {(Node | string)[]} children */
function hSection(heading, ...children) {
  return hElement('section', '', hElement('h2', '', heading), ...children);
}

/** @param {[string, string][]} rows */
function hFacts(rows) {
  return hElement('dl', '', ...rows.flatMap(([label, text]) => [hElement('dt', '', label), hElement('dd', '', text)]));
}

class HPanels {
  #node = hElement('section', 'h-node');
  #nodeHead = hElement('h2');
  #nodeBody = hElement('div');
  #leaders = hElement('div', 'h-leaders');
  #output = hElement('div');
  /** The selected node's frames. @type {{frame: number, fate: string}[]} */
  #messages = [];
  #messagesOf = -1;

  /** @param {HTMLElement} parent @param {HScene} scene */
  constructor(parent, scene) {
    this.scene = scene;
    this.timeline = scene.timeline;
    const { replay, fields } = this.timeline, { field } = replay.changes;
    this.outputs = [...field.keys()].filter((change) => field[change] === H_FIELD.print || field[change] === H_FIELD.console)
      .filter((change) => replay.changes.value[change]);
    this.#node.append(hButton('×', 'Close (Esc)', () => scene.map.select(-1)), this.#nodeHead, this.#nodeBody);
    const agreed = { glyph: H_GLYPHS.line, colour: hToken('right'), text: 'Chart: agreed' };
    this.#leaders.classList.toggle('h-followings', this.timeline.namesLeaders);
    const legend = [...scene.legend(), ...(this.timeline.isScripted ? [] : [agreed])].map((entry) => hElement('li', '', hSwatch(entry), entry.text));
    const result = replay.caption.summary.filter(([label]) => label !== 'Verdict' || !replay.caption.right);
    parent.replaceChildren(
      this.#node,
      ...(fields.has(H_FIELD.leads) && !this.timeline.isScripted ? [hSection('Leaders now', this.#leaders)] : []),
      hSection('Legend', hElement('ul', 'h-legend', ...legend), hElement('p', 'h-hint', 'Click a node to see its state and messages.')),
      ...(this.outputs.length ? [hSection('Output', this.#output)] : []),
      hSection('Result', hFacts(result)),
    );
  }

  /** The leaders that most nodes name, as entries of a legend. @returns {LegendEntry[]} */
  leaders(most = 4) {
    const { scene, timeline } = this;
    return timeline.followings().slice(0, most).map(([leader, count]) => ({
      glyph: H_GLYPHS.dot,
      colour: scene.leaderColour(leader),
      text: `Node ${hShorten(this.#id(leader), 12)}${timeline.isOn(leader) ? '' : ' (dead)'}, named by ${hDigits(count)}`,
    }));
  }

  update() {
    const { timeline } = this, { subject, value } = timeline.replay.changes;
    const claims = timeline.leaders().length, others = timeline.followings().length - 4;
    this.#leaders.replaceChildren(
      hElement('p', 'h-lead', claims === 1 ? '1 node claims to lead' : `${claims ? hDigits(claims) : 'No'} nodes claim to lead`),
      hElement('p', 'h-hint', claims > H_MOST_NAMED_LEADERS ? 'Each has a dark rim.' : ''),
      hElement('ul', '', ...this.leaders().map((entry) => hElement('li', '', hSwatch(entry), entry.text))),
      hElement('p', 'h-hint', others > 0 ? `and ${hDigits(others)} more` : ''),
    );
    const printed = hCountUpTo(this.outputs, timeline.made - 1);
    this.#output.replaceChildren(hLog(this.outputs.slice(Math.max(0, printed - H_MOST_LINES), printed).reverse()
      .map((change) => [timeline.changeTimes[change], `node ${this.#id(subject[change])}`, String(value[change])])));
    const node = this.scene.map.selected;
    this.#node.hidden = node < 0;
    if (node >= 0) this.#describe(node);
  }

  /** @param {number} node */
  #id(node) {
    return this.timeline.replay.network.ids[node] ?? 'none';
  }

  /** @param {number} node */
  #describe(node) {
    const { timeline } = this, { replay, fields } = timeline;
    const now = (/** @type {number} */ field) => timeline.state[field][node];
    const has = (/** @type {number} */ field) => fields.has(field) && timeline.isOn(node);
    const role = timeline.leaders().includes(node) ? 'claims to lead' : 'on';
    const point = timeline.places.get(node) ?? replay.network.points?.[node];
    /** @type {[unknown, string, string][]} */
    const rows = [
      [true, 'State', ['not yet on', role, 'dead'][now(H_FIELD.power)]],
      [has(H_FIELD.leader) && timeline.namesLeaders, 'Its leader', this.#id(now(H_FIELD.leader))],
      [has(H_FIELD.nextHop), 'Next hop', this.#id(now(H_FIELD.nextHop))],
      [has(H_FIELD.term) && now(H_FIELD.term) >= 0, 'Term', String(now(H_FIELD.term))],
      [has(H_FIELD.marked) || has(H_FIELD.mark), replay.caption.marked || 'Marked', now(H_FIELD.marked) || now(H_FIELD.mark) ? 'yes' : 'no'],
      [has(H_FIELD.led), 'LED', String(now(H_FIELD.led) || 'off')],
      [timeline.prints.get(node), 'Print', timeline.prints.get(node) ?? ''],
      [point, 'Position', replay.network.geographic ? `${point?.map((it) => it.toFixed(6)).join('°, ')}°` : `${point?.map((it) => it.toFixed(1)).join(', ')} m`],
    ];
    const [sent, heard, missed] = replay.counts[node].map(hDigits);
    this.#nodeHead.textContent = `Node ${this.#id(node)}`;
    this.#nodeBody.replaceChildren(
      hFacts(rows.filter(([shown]) => shown).map(([, label, text]) => [label, text])),
      hElement('h3', '', 'At the end of the run'),
      hFacts([
        ['Frames', `${sent} sent, ${heard} heard, ${missed} missed`],
        ...replay.caption.columns.map(([label, texts]) => /** @type {[string, string]} */ ([label, texts[node]])),
      ]),
      hElement('h3', '', timeline.frameTimes.length < replay.chart.sent ? 'Latest messages, of those kept' : 'Latest messages'),
      this.#messageLog(node),
    );
  }

  /** @param {number} node */
  #messageLog(node) {
    const { timeline } = this, { frames, network } = timeline.replay;
    if (this.#messagesOf !== node) {
      this.#messagesOf = node;
      this.#messages = frames.from.flatMap((from, frame) => {
        if (from === node) return [{ frame, fate: 'sent' }];
        if (!network.neighbours[from]?.includes(node) && !timeline.strangers.has(frame)) return [];
        return timeline.fates(frame).filter((it) => it.node === node).slice(-1).map(({ fate }) => ({ frame, fate }));
      });
    }
    const past = this.#messages.filter(({ frame }) => timeline.frameTimes[frame] <= timeline.time);
    return hLog(past.slice(-H_MOST_LINES).reverse().map(({ frame, fate }) => {
      const [from, to] = [this.#id(frames.from[frame]), frames.to[frame] < 0 ? 'all' : this.#id(frames.to[frame])];
      const what = fate === 'sent' ? `sent to ${to}` : fate === 'heard' ? `heard ${from}` : `missed ${from}: ${fate.replaceAll('_', ' ')}`;
      const size = frames.payload[frame] ? `, ${frames.payload[frame]} B` : '';
      return [timeline.frameTimes[frame], what + size, frames.messages[frames.message[frame]]];
    }));
  }
}

/** @param {[number, string, string][]} lines Each is a time, a heading and a text. */
function hLog(lines) {
  if (!lines.length) return hElement('p', 'h-hint', 'None yet.');
  return hElement('ol', 'h-log', ...lines.map(([time, heading, text]) =>
    hElement('li', '', hElement('time', '', hTime(time)), heading, hElement('code', '', text))));
}
