// Placing, scattering, dragging and deleting nodes on the map.

/** Options that name nodes, as `ID` or `ID@TIME`. */
const S_NAMING_OPTIONS = ['kill', 'revive', 'root', 'ineligible'];

/** To about a millimetre. @param {number[]} point @param {boolean} geographic */
function sRounded(point, geographic) {
  return point.map((value) => Number(value.toFixed(geographic ? 8 : 3)));
}

/** @param {NodeFeature} node @param {number[]} point @returns {NodeFeature} */
function sMoved(node, point) {
  return { ...node, geometry: { type: 'Point', coordinates: [...point, ...(node.geometry?.coordinates.slice(2) ?? [])] } };
}

/** The map's tool. Nodes are known by id, since the server orders them its own way. */
class Editor {
  tool = 'move';
  /** The server's latest account of the links. @type {Preview | null} */
  preview = null;
  /** @type {Set<string>} */
  #chosen = new Set();
  /** @type {{from: Point, to: Point, moving: boolean} | null} */
  #gesture = null;
  /** Where the range is drawn, in the world. @type {Point | null} */
  #reach = null;

  /** @param {Store} store @param {Player} player @param {number} mostNodes */
  constructor(store, player, mostNodes) {
    this.store = store;
    this.player = player;
    this.map = player.map;
    this.mostNodes = mostNodes;
    this.map.tool = this;
    this.map.overlay = (context) => this.#active && this.#paint(context);
    this.map.canvas.addEventListener('pointerleave', () => this.#showReach(null));
  }

  get #nodes() {
    return this.store.document.network.features;
  }

  get hasPositions() {
    return this.#nodes[0]?.geometry !== null;
  }

  get #active() {
    return !this.player.replay && this.hasPositions;
  }

  /** Shows the bare network, with the links last heard of. */
  show({ fit = false, nodes = this.#nodes } = {}) {
    const ids = nodes.map((node) => node.id), places = new Map(ids.map((id, place) => [id, place]));
    const layout = this.preview?.layout, moved = layout?.ids.map((id) => places.get(id) ?? -1) ?? [];
    /** @type {number[][]} */
    const neighbours = ids.map(() => []);
    layout?.neighbours.forEach((row, from) => {
      if (moved[from] >= 0) neighbours[moved[from]] = row.map((to) => moved[to]).filter((to) => to >= 0).sort((a, b) => a - b);
    });
    const points = this.hasPositions ? nodes.map((node) => /** @type {Point} */ (node.geometry?.coordinates)) : null;
    const geographic = this.hasPositions && !this.store.document.network.crs;
    this.map.select(-1);
    this.player.showNetwork({ ids, geographic, points, neighbours }, { fit });
  }

  /** @param {Point} at @param {number} node @param {PointerEvent} event */
  down(at, node, event) {
    if (!this.#active) return false;
    const boxing = this.tool === 'scatter' || this.tool === 'erase' || event.shiftKey;
    if (!boxing && node < 0) return false;
    const id = this.map.network.ids[node];
    if (!boxing && !this.#chosen.has(id)) this.#chosen = new Set([id]);
    this.#gesture = { from: at, to: at, moving: !boxing };
    this.map.redraw();
    return true;
  }

  /** @param {Point} at */
  drag(at) {
    if (!this.#gesture) return;
    this.#gesture.to = at;
    if (this.#gesture.moving) this.show({ nodes: this.#dragged(this.#gesture) });
    this.#showReach(this.#gesture.moving ? this.map.toWorld(at) : null);
  }

  /** @param {Point} at */
  up(at) {
    if (!this.#gesture) return;
    const { from, moving } = this.#gesture, isClick = Math.hypot(at[0] - from[0], at[1] - from[1]) < 3;
    this.#gesture = null;
    if (moving) {
      if (!isClick) this.#commit(this.#dragged({ from, to: at }));
    } else if (this.tool === 'scatter') {
      this.#scatter(isClick ? [[at[0] - 80, at[1] - 80], [at[0] + 80, at[1] + 80]] : [from, at]);
    } else {
      const { ids } = this.map.network;
      const within = (/** @type {Point} */ point) => point.every((it, axis) => (it - from[axis]) * (it - at[axis]) <= 0);
      this.#chosen = new Set(isClick ? [ids[this.map.pick(at)]] : ids.filter((_, node) => within(this.map.toScreen(this.map.world[node]))));
      if (this.tool === 'erase') this.deleteChosen();
    }
    this.show();
  }

  /** @param {Point} at @param {number} node */
  hover(at, node) {
    if (this.#active) this.#showReach(this.map.world[node] ?? (this.tool === 'add' ? this.map.toWorld(at) : null));
  }

  /** @param {Point} at */
  click(at) {
    if (!this.#active) return false;
    this.#chosen.clear();
    if (this.tool === 'add') this.#add([at]);
    this.map.redraw();
    return true;
  }

  deleteChosen() {
    const left = this.#nodes.filter((node) => !this.#chosen.has(node.id));
    if (!this.#active || left.length === this.#nodes.length) return;
    const options = { ...this.store.document.options };
    for (const name of S_NAMING_OPTIONS.filter((it) => it in options)) {
      options[name] = options[name].filter((text) => !this.#chosen.has(text.replace(/@[^@]*$/, '')));
    }
    this.#chosen.clear();
    this.#commit(left, options);
  }

  /** @param {Point} at */
  #coordinates(at) {
    return sRounded(this.map.unproject(this.map.toWorld(at)), this.map.network.geographic);
  }

  /** @param {{from: Point, to: Point}} gesture */
  #dragged({ from, to }) {
    return this.#nodes.map((node) => {
      if (!this.#chosen.has(node.id)) return node;
      const [x, y] = this.map.toScreen(this.map.project(/** @type {Point} */ (node.geometry?.coordinates)));
      return sMoved(node, this.#coordinates([x + to[0] - from[0], y + to[1] - from[1]]));
    });
  }

  /** @param {Point[]} corners */
  #scatter([from, to]) {
    const count = hClamp(Math.floor(Number(sById('scatter-count').value)) || 1, 1, this.mostNodes);
    const between = (/** @type {number} */ axis) => from[axis] + Math.random() * (to[axis] - from[axis]);
    this.#add(Array.from({ length: count }, () => [between(0), between(1)]));
  }

  /** @param {Point[]} places On the screen. */
  #add(places) {
    const nodes = this.#nodes;
    if (nodes.length + places.length > this.mostNodes) return sNotify(`The studio holds at most ${sCount(this.mostNodes, 'node')}.`, true);
    const last = nodes.reduce((most, { id }) => (/^\d+$/.test(id) && BigInt(id) > most ? BigInt(id) : most), 0n);
    // A new node is as high as the first, if nodes have heights.
    const like = (/** @type {number} */ nth) => ({ type: /** @type {const} */ ('Feature'), id: String(last + BigInt(nth + 1)), geometry: nodes[0]?.geometry, properties: {} });
    this.#commit([...nodes, ...places.map((at, nth) => sMoved(like(nth), this.#coordinates(at)))]);
  }

  /** @param {NodeFeature[]} features */
  #commit(features, options = this.store.document.options) {
    const { network, links, project, program } = this.store.document;
    const listed = links !== null || project !== null, range = this.preview?.range ?? 100;
    this.store.edit({
      network: { ...network, features },
      options: listed ? { ...options, range: [String(range)] } : options,
      links: null,
      project: null,
      program: program === 'project' ? 'algorithm' : program,
    });
    const lost = project === null ? 'listed links' : "project's own links and scripts";
    if (listed) sNotify(`Nodes are now linked by a range of ${range} m. Undo brings back the ${lost}.`);
  }

  /** @param {Point | null} point */
  #showReach(point) {
    if (!point && !this.#reach && !this.#gesture) return;
    this.#reach = point;
    this.map.redraw();
  }

  /** @param {CanvasRenderingContext2D} context */
  #paint(context) {
    const { map } = this, { links, project } = this.store.document, accent = hToken('accent');
    Object.assign(context, { strokeStyle: accent, fillStyle: `${accent}14`, lineWidth: 2, textAlign: 'center' });
    const rings = new Path2D(), area = new Path2D();
    for (const node of map.visible.filter((it) => this.#chosen.has(map.network.ids[it]))) {
      rings.moveTo(map.screenX[node] + map.radius + 4, map.screenY[node]);
      rings.arc(map.screenX[node], map.screenY[node], map.radius + 4, 0, 2 * Math.PI);
    }
    context.stroke(rings);
    if (this.#gesture && !this.#gesture.moving) {
      const { from, to } = this.#gesture;
      area.rect(from[0], from[1], to[0] - from[0], to[1] - from[1]);
    } else if (this.#reach && this.preview && links === null && project === null) {
      area.arc(...map.toScreen(this.#reach), this.preview.range / map.metresPerPixel(this.#reach[1]), 0, 2 * Math.PI);
    }
    context.lineWidth = 1;
    context.fill(area);
    context.stroke(area);
    if (!map.world.length) hLabel(context, 'No nodes yet. Choose Add and click, or Scatter and drag.', map.width / 2, 40, hToken('muted'));
  }
}
