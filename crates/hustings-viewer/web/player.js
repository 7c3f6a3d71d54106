// A map with a replay on it: the controls, the chart, the legend and the panels.

/** Fires `time` when the time changes, and `select` when the selected node does. */
class Player extends EventTarget {
  element = hElement('div', 'h-player');
  /** Hang tiles, an overlay or a tool on it. */
  map = new MapView(this.element);
  /** @type {ReplayData | null} */
  replay = null;
  /** In seconds. Change it with `seek`. */
  time = 0;

  /**
   * Fills `parent`, which needs a height. Without a replay, only the map shows.
   * @param {HTMLElement} parent
   */
  constructor(parent) {
    super();
    parent.append(this.element);
    this.map.addEventListener('select', () => this.dispatchEvent(new Event('select')));
  }

  /** The selected node, or -1. */
  get selected() {
    return this.map.selected;
  }

  /** Shows a replay, paused at its end. @param {ReplayData} replay */
  load(replay, { fit = true } = {}) {
    this.replay = replay;
    this.map.setNetwork(replay.network, { fit });
    this.seek(Infinity);
  }

  /** Drops any replay, and shows a bare network. @param {NetworkData} network */
  showNetwork(network, { fit = true } = {}) {
    this.replay = null;
    this.map.setNetwork(network, { fit });
  }

  /** @param {number} seconds */
  seek(seconds) {
    this.time = hClamp(seconds, 0, (this.replay?.caption.end ?? 0) / 1e6);
    this.dispatchEvent(new Event('time'));
  }

  // To come: play(), pause(), playing, leaders (the nodes that now claim to lead), picture().
}
