// The document and its history, and talk with the server. The files of this folder are joined into
// one classic script, which follows the viewer's.

const S_MOST_UNDONE = 200;
const S_UNSENT = `unsent ${location.pathname}`;

/** An element of the page, typed as the richest kind that is used. @param {string} id */
function sById(id) {
  return /** @type {HTMLInputElement & HTMLDialogElement} */ (document.getElementById(id));
}

/** The buttons directly in an element. @param {string} id */
function sButtons(id) {
  return /** @type {HTMLButtonElement[]} */ ([...sById(id).querySelectorAll(':scope > button')]);
}

/** Leaves the caret alone if nothing changes. @param {{value: string}} field @param {string} text */
function sFill(field, text) {
  if (field.value !== text) field.value = text;
}

/** @param {number} count @param {string} noun */
function sCount(count, noun) {
  return `${hDigits(count)} ${noun}${count === 1 ? '' : 's'}`;
}

/** @param {unknown} error */
function sCause(error) {
  const text = error instanceof Error ? error.message : String(error);
  return text.replace(/^--(?=\w)/, '');
}

/** Shows a sentence over the map. An empty one hides it. @param {string} text */
function sNotify(text, failed = false) {
  const notice = sById('notice');
  notice.hidden = !text;
  notice.classList.toggle('s-failed', failed);
  notice.children[0].textContent = text;
}

/** @param {unknown} error */
function sFail(error) {
  sNotify(sCause(error), true);
}

/** Throws the server's message if the call fails. @param {string} name @param {unknown} [body] */
async function sCall(name, body = null) {
  const response = await fetch(name, { method: 'POST', body: JSON.stringify(body) }).catch(() => {
    throw new Error('The studio does not answer. Is `hustings studio` still running?');
  });
  if (!response.ok) throw new Error(await response.text());
  const answer = await response.json();
  if (answer.error) throw new Error(answer.error);
  return answer;
}

/** Runs `task` one at a time; any number of calls meanwhile make one more run. @param {() => Promise<void>} task */
function sOneAtATime(task) {
  let [running, wanted] = [false, false];
  return async () => {
    wanted = true;
    if (running) return;
    for (running = true; wanted; ) {
      wanted = false;
      await task().catch(sFail);
    }
    running = false;
  };
}

/** Fires `change` on each edit, undo and redo. The server keeps a copy, so a reload loses nothing. */
class Store extends EventTarget {
  /** @type {StudioDocument[]} */
  past = [];
  /** @type {StudioDocument[]} */
  future = [];
  #lastField = '';
  #kept;
  #keep = sOneAtATime(async () => {
    const sent = this.document;
    await sCall('keep', sent);
    this.#kept = sent;
    sessionStorage.removeItem(S_UNSENT);
  });

  /** @param {StudioDocument} kept */
  constructor(kept) {
    super();
    const unsent = sessionStorage.getItem(S_UNSENT);
    /** @type {StudioDocument} */
    this.document = unsent ? JSON.parse(unsent) : kept;
    this.#kept = kept;
    if (unsent) this.#keep();
    addEventListener('beforeunload', (event) => {
      try {
        if (this.#kept !== this.document) sessionStorage.setItem(S_UNSENT, JSON.stringify(this.document));
      } catch {
        // Too large to store, so the user is asked to wait.
        event.preventDefault();
      }
    });
  }

  /** Typing in one `field` is undone as one step. @param {Partial<StudioDocument>} changes */
  edit(changes, field = '') {
    if (!field || field !== this.#lastField) this.past = [...this.past.slice(1 - S_MOST_UNDONE), this.document];
    this.future = [];
    this.#become({ ...this.document, ...changes }, field);
  }

  /** @param {string} name @param {string[]} values */
  setOption(name, values, field = '') {
    const options = { ...this.document.options, [name]: values };
    if (!values.length) delete options[name];
    this.edit({ options }, field);
  }

  undo() {
    this.#step(this.past, this.future);
  }

  redo() {
    this.#step(this.future, this.past);
  }

  /** @param {StudioDocument[]} from @param {StudioDocument[]} to */
  #step(from, to) {
    const next = from.pop();
    if (!next) return;
    to.push(this.document);
    this.#become(next, '');
  }

  /** @param {StudioDocument} next @param {string} field */
  #become(next, field) {
    [this.document, this.#lastField] = [next, field];
    this.#keep();
    this.dispatchEvent(new Event('change'));
  }

  /** Calls `show` now, and on each change. @param {(document: StudioDocument) => void} show */
  watch(show) {
    this.addEventListener('change', () => show(this.document));
    show(this.document);
  }
}
