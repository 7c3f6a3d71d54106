// New networks, opening through uploads, and saving through downloads.

const S_MOST_UPLOADED = 90 * 2 ** 20;

/** @param {File} file @returns {Promise<[string, string]>} Its name, and its content in Base64. */
function sUpload(file) {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve([file.webkitRelativePath || file.name, String(reader.result).split(',')[1] ?? '']);
    reader.onerror = () => reject(new Error(`${file.name} cannot be read. For a folder, use Open, then Folder.`));
    reader.readAsDataURL(file);
  });
}

/** @param {Store} store @param {OptionSpec[]} specs @param {(changes: Partial<StudioDocument>) => void} replace */
function sOfferOpening(store, specs, replace) {
  /** @type {Record<string, string[]>} */
  const reading = {};
  for (const spec of specs.filter((it) => it.group.startsWith('Reading'))) {
    sById('reading').append(sControl(spec, (values) => (reading[spec.name] = values)).label);
  }
  /** @param {File[]} picked */
  const open = async (picked) => {
    // A project's results can be far larger than all that a run reads.
    const isProject = picked.some((file) => /\.cup$/i.test(file.name));
    const files = picked.filter((file) => !isProject || !/\/(results|logs)\/[^/]*$/i.test(file.webkitRelativePath));
    if (!files.length) return;
    if (files.reduce((sum, file) => sum + file.size, 0) > S_MOST_UPLOADED) throw new Error('The studio opens at most 90 MiB at once.');
    const opened = await sCall('open', [await Promise.all(files.map(sUpload)), reading]);
    const { network, program, script, scripts } = opened.document;
    if (network) replace(opened.document);
    else store.edit({ program, script, scripts: { ...store.document.scripts, ...scripts } });
    sNotify(network ? `Opened ${opened.document.name}: ${opened.reading}` : '');
  };
  for (const id of ['files', 'folder']) {
    const picker = sById(id);
    sById(`open-${id}`).addEventListener('click', () => {
      sById('open-menu').hidePopover();
      picker.click();
    });
    picker.addEventListener('change', () => {
      open([...(picker.files ?? [])]).catch(sFail);
      picker.value = '';
    });
  }
  addEventListener('dragover', (event) => event.dataTransfer?.types.includes('Files') && event.preventDefault());
  addEventListener('drop', (event) => {
    if (!event.dataTransfer?.files.length) return;
    event.preventDefault();
    open([...event.dataTransfer.files]).catch(sFail);
  });
}

/** @param {Store} store */
function sOfferSaving(store) {
  /** @param {string} format */
  const save = async (format) => {
    sById('save-menu').hidePopover();
    const { name, content, note } = await sCall('save', [format, store.document]);
    hDownload(new Blob([Uint8Array.from(atob(content), (byte) => byte.charCodeAt(0))]), name);
    sNotify(`Saved ${name}. ${note}`);
  };
  for (const button of sButtons('save-menu')) button.addEventListener('click', () => save(button.value).catch(sFail));
}

/** A network in metres, centred on a place that is written "latitude, longitude". @param {NodeCollection} network @param {string} place @returns {NodeCollection} */
function sPlaceOnEarth({ type, features }, place) {
  const [latitude, longitude, extra] = place.split(/[\s,;]+/).map(Number);
  if (!(Math.abs(latitude) <= 85 && Math.abs(longitude) <= 180) || extra !== undefined) {
    throw new Error('Write the place as 48.399, -4.498, with a latitude within 85°.');
  }
  const points = features.map((node) => /** @type {Point} */ (node.geometry?.coordinates)), box = hBounds(points);
  const degrees = 360 / H_EQUATOR_METRES;
  const placed = points.map(([x, y], nth) => {
    const north = latitude + (y - box.y - box.height / 2) * degrees;
    const east = longitude + ((x - box.x - box.width / 2) * degrees) / Math.cos((north * Math.PI) / 180);
    return sMoved(features[nth], sRounded([east - 360 * Math.round(east / 360), north], true));
  });
  return { type, features: placed };
}

/** @param {Store} store @param {(changes: Partial<StudioDocument>) => void} replace */
function sOfferNew(store, replace) {
  const problem = sById('new-problem');
  const create = async () => {
    const [shape, nodes, place] = ['new-shape', 'new-nodes', 'new-place'].map((id) => sById(id).value.trim());
    const seed = [String(Math.floor(Math.random() * 1e9))];
    let network = await sCall('generate', shape === 'blank' ? { nodes: ['1'] } : { shape: [shape], nodes: [nodes], seed });
    // On the Earth, a blank network keeps one node, which marks the place.
    if (place) network = sPlaceOnEarth(network, place);
    else if (shape === 'blank') network.features = [];
    const { program, options } = store.document;
    const kept = Object.entries(options).filter(([name]) => ['algorithm', 'radio', 'loss', 'seed'].includes(name));
    replace({
      name: 'network', network, links: null, ranges: {}, project: null, timeline: '', options: Object.fromEntries(kept),
      program: program === 'project' ? 'algorithm' : program,
    });
    sById('new-dialog').close();
  };
  sById('new').addEventListener('click', () => {
    problem.hidden = true;
    sById('new-dialog').showModal();
  });
  sById('create').addEventListener('click', () => create().catch((error) => Object.assign(problem, { hidden: false, textContent: sCause(error) })));
}
