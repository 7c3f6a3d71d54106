// The choice of what nodes run, and the SenScript editor.

const S_LINE_PIXELS = 18;

class ScriptPane {
  /** @param {Store} store @param {[string, string][]} examples */
  constructor(store, examples) {
    this.store = store;
    const [source, list] = ['source', 'scripts'].map(sById);
    /** An example is copied under a name of its own, so that it replaces no edits. @param {number} nth */
    const copyOf = (nth) => {
      const { scripts } = store.document, [name, text] = examples[nth];
      let script = name;
      for (let copy = 2; script in scripts && scripts[script] !== text; copy++) script = name.replace('.', `-${copy}.`);
      return { script, scripts: { ...scripts, [script]: text } };
    };
    for (const button of sButtons('programs')) {
      button.addEventListener('click', () => {
        const { script, scripts, options } = store.document;
        const alike = Math.max(0, examples.findIndex(([name]) => name === `${options.algorithm?.[0]}.csc`));
        const own = script || Object.keys(scripts)[0];
        store.edit({ program: button.value, ...(button.value === 'script' && (own ? { script: own } : copyOf(alike))) });
      });
    }
    list.addEventListener('input', () => store.edit(list.value.startsWith('/') ? copyOf(Number(list.value.slice(1))) : { script: list.value }));
    source.addEventListener('input', () => {
      const { script, scripts } = store.document;
      store.edit({ scripts: { ...scripts, [script]: source.value } }, `source ${script}`);
    });
    source.addEventListener('scroll', () => (sById('gutter').scrollTop = source.scrollTop));

    const check = sOneAtATime(async () => {
      const { script, scripts } = store.document, findings = await sCall('check', { script, scripts });
      if (scripts === store.document.scripts) this.#mark(findings);
    });
    store.watch(({ program, project, script, scripts }) => {
      for (const button of sButtons('programs')) {
        button.ariaPressed = String(button.value === program);
        button.hidden = button.value === 'project' && project === null;
      }
      const isShown = program !== 'algorithm' && script in scripts;
      sById('script-pane').hidden = !isShown;
      sById('script-pane').closest('aside')?.classList.toggle('s-wide', isShown);
      if (!isShown) return;
      const shipped = hElement('optgroup', '', ...examples.map(([name], nth) => new Option(name, `/${nth}`)));
      shipped.label = 'Start from an example';
      list.replaceChildren(...Object.keys(scripts).map((name) => new Option(name, name)), ...(program === 'script' ? [shipped] : []));
      list.value = script;
      sFill(source, scripts[script] ?? '');
      check();
    });
  }

  /** Marks the line, if `message` is about one of a script. @param {string} message */
  blame(message) {
    const { program, scripts } = this.store.document;
    const [, file, line, text] = /^(?:scripts[/\\])?(.+?):(\d+): (.*)/i.exec(message) ?? [];
    if (program === 'algorithm' || !(file in scripts)) return;
    this.#mark([{ severity: 'error', file, line: Number(line), text }]);
    if (file === this.store.document.script) this.#goTo(Number(line));
  }

  /** @param {ScriptFinding[]} findings */
  #mark(findings) {
    const { script } = this.store.document;
    const numbers = sById('source').value.split('\n').map((_, line) => hElement('span', '', String(line + 1)));
    const rows = findings.map(({ severity, file, line, text }) => {
      const number = file === script ? numbers[line - 1] : undefined;
      if (number && number.className !== 's-line-error') Object.assign(number, { className: `s-line-${severity}`, title: text });
      const row = hElement('button', `s-${severity}`, `${file === script ? 'Line' : `${file}, line`} ${line}: ${text}`);
      row.addEventListener('click', () => {
        if (file !== script) this.store.edit({ script: file });
        this.#goTo(line);
      });
      return row;
    });
    sById('gutter').replaceChildren(...numbers);
    sById('gutter').scrollTop = sById('source').scrollTop;
    sById('findings').replaceChildren(...rows);
  }

  /** @param {number} line */
  #goTo(line) {
    const source = sById('source'), lines = source.value.split('\n');
    const start = lines.slice(0, line - 1).reduce((sum, text) => sum + text.length + 1, 0);
    source.focus();
    source.setSelectionRange(start, start + (lines[line - 1]?.length ?? 0));
    source.scrollTop = (line - 5) * S_LINE_PIXELS;
  }
}
