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
  /** The node whose range that is, if it is any node's. @type {string | undefined} */
  #reacher;
  /** What the map was last made from. @type {unknown[]} */
  #shown = [];

  /** @param {Store} store @param {Player} player @param {number} mostNodes */
  constructor(store, player, mostNodes) {
    this.store = store;
    this.player = player;
    this.map = player.map;
    this.mostNodes = mostNodes;
    this.map.tool = this;
    this.map.overlay = (context) => this.#active && this.#paint(context);
    this.map.canvas.addEventListener('pointerleave', () => this.#showReach(null));
    sById('own-range').addEventListener('change', () => this.#setRange(Number(sById('own-range').value)));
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
  show({ fit = false } = {}) {
    const nodes = this.#nodes, sources = [nodes, this.preview, this.map.network];
    if (fit || sources.some((it, nth) => it !== this.#shown[nth])) this.#lay(nodes, fit);
    this.#shown = [nodes, this.preview, this.map.network];
    this.showChosen();
  }

  /** Offers the range of the selected nodes. */
  showChosen() {
    const ranges = new Set(this.#nodes.filter(({ id }) => this.#chosen.has(id)).map(({ id }) => this.#ownRange(id)));
    sById('range-field').hidden = !this.#active || !ranges.size;
    sFill(sById('own-range'), String((ranges.size === 1 && [...ranges][0]) || ''));
    this.map.redraw();
  }

  /** @param {NodeFeature[]} nodes @param {boolean} fit */
  #lay(nodes, fit) {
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
    // A range that is being typed is for the nodes that are selected now.
    sById('own-range').blur();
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
    const { map } = this, { moving } = this.#gesture;
    for (const [node, { id, geometry }] of moving ? this.#dragged(this.#gesture).entries() : []) {
      if (this.#chosen.has(id)) map.world[node] = map.project(/** @type {Point} */ (geometry?.coordinates));
    }
    if (moving) this.#shown = [];
    this.#showReach(moving ? map.toWorld(at) : null);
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
    this.#reacher = this.map.network.ids[node];
    if (this.#active) this.#showReach(this.map.world[node] ?? (this.tool === 'add' ? this.map.toWorld(at) : null));
  }

  /** @param {Point} at */
  click(at) {
    if (!this.#active) return false;
    this.#chosen.clear();
    if (this.tool === 'add') this.#add([at]);
    this.showChosen();
    return true;
  }

  deleteChosen() {
    const left = this.#nodes.filter((node) => !this.#chosen.has(node.id));
    if (!this.#active || left.length === this.#nodes.length) return;
    const options = { ...this.store.document.options };
    for (const name of S_NAMING_OPTIONS.filter((it) => it in options)) {
      options[name] = options[name].filter((text) => !this.#chosen.has(text.replace(/@[^@]*$/, '')));
    }
    const ranges = this.#rangesOfOthers();
    this.#chosen.clear();
    this.#commit(left, { options, ranges });
  }

  /** @param {string | undefined} id */
  #ownRange(id) {
    const { ranges } = this.store.document;
    return id !== undefined && Object.hasOwn(ranges, id) ? ranges[id] : undefined;
  }

  #rangesOfOthers() {
    return Object.fromEntries(Object.entries(this.store.document.ranges).filter(([id]) => !this.#chosen.has(id)));
  }

  /** Anything but a length gives the selected nodes the common range. @param {number} metres */
  #setRange(metres) {
    const own = metres > 0 ? [...this.#chosen].map((id) => [id, metres]) : [];
    this.#commit(this.#nodes, { ranges: { ...this.#rangesOfOthers(), ...Object.fromEntries(own) } });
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

  /** @param {NodeFeature[]} features @param {Partial<StudioDocument>} [changes] */
  #commit(features, changes) {
    const { network, links, project, program, options, ranges } = { ...this.store.document, ...changes };
    const listed = links !== null || project !== null, range = this.preview?.range ?? 100;
    this.store.edit({
      network: { ...network, features },
      options: listed ? { ...options, range: [String(range)] } : options,
      links: null,
      ranges,
      project: null,
      program: program === 'project' ? 'algorithm' : program,
    });
    const lost = project === null ? 'listed links' : "project's own links and scripts";
    const others = Object.keys(ranges).length ? ', or by their own' : '';
    if (listed) sNotify(`Nodes are now linked by a range of ${range} m${others}. Undo brings back the ${lost}.`);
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
      const range = this.#ownRange(this.#reacher) ?? this.preview.range;
      area.arc(...map.toScreen(this.#reach), range / map.metresPerPixel(this.#reach[1]), 0, 2 * Math.PI);
    }
    context.lineWidth = 1;
    context.fill(area);
    context.stroke(area);
    if (!map.world.length) hLabel(context, 'No nodes yet. Choose Add and click, or Scatter and drag.', map.width / 2, 40, hToken('muted'));
  }
}
