// Forms that outlive a redraw. What is typed is kept in the tab's own storage
// until the server says it is dealt with, and a button sends one request with
// its form's fields. The server side is R/dashboard-desk.R.
(function () {
  "use strict";

  const FIELD = "[data-gi-field]";
  const awaited = new Map(); // by input id: the request that has no reply yet
  const fallback = new Map(); // for a browser that refuses storage
  const pauses = new Map(); // by input id: the timer of a live form
  const known = new WeakSet(); // roots and folds that have been set up
  let caret = null;

  const all = (node, selector) => Array.from(node.querySelectorAll(selector));
  const rootOf = (node) => node.closest(".gi-dashboard");
  const formOf = (node) => node.closest("[data-gi-form]");
  const nameOf = (field) => field.dataset.giField;
  const fieldsOf = (form) => all(form, FIELD).filter((f) => formOf(f) === form);
  const fieldIn = (form, name) => fieldsOf(form).find((f) => nameOf(f) === name);

  // Drafts -------------------------------------------------------------------

  function load(key) {
    try {
      return JSON.parse(fallback.get(key) || sessionStorage.getItem(key)) || {};
    } catch (error) {
      return {};
    }
  }

  function save(key, value) {
    try {
      sessionStorage.setItem(key, JSON.stringify(value));
    } catch (error) {
      fallback.set(key, JSON.stringify(value));
    }
  }

  // The study that a form is for: as it was drawn, or else the verdict's.
  function scopeOf(form) {
    const root = rootOf(form);
    const top = root.querySelector(".gi-top [data-gi-scope]");
    if (top) root.dataset.giStudy = top.dataset.giScope;
    const own = form.querySelector("[data-gi-scope]");
    return own ? own.dataset.giScope : root.dataset.giStudy || "";
  }

  function keyIn(root, ...parts) {
    const page = location.pathname + location.search;
    return JSON.stringify(["gittinsopt", page, root.dataset.giInput, ...parts]);
  }

  const keyOf = (form) => keyIn(rootOf(form), form.dataset.giForm, scopeOf(form));

  function textOf(field) {
    if (field.type === "checkbox") return field.checked ? "ticked" : "";
    return field.value;
  }

  function defaultOf(field) {
    if (field.tagName !== "SELECT") return field.getAttribute("value") || "";
    return (field.querySelector("[selected]") || field.options[0]).value;
  }

  function show(field, text) {
    if (field.type === "checkbox") field.checked = text !== "";
    else if (field.value !== text) field.value = text;
    if (field.selectedIndex === -1) field.value = defaultOf(field);
  }

  // A draft keeps the value that it set out to replace, so that the server can
  // tell if someone else has replaced it first.
  function remember(field) {
    const key = keyOf(formOf(field));
    const drafts = load(key);
    const name = nameOf(field);
    const was = name in drafts ? drafts[name].was : field.dataset.giWas;
    if (textOf(field) === defaultOf(field)) delete drafts[name];
    else drafts[name] = { text: textOf(field), was: was };
    save(key, drafts);
  }

  function restore(form) {
    const drafts = load(keyOf(form));
    const texts = new Map();
    for (const field of fieldsOf(form)) {
      const draft = drafts[nameOf(field)];
      show(field, draft ? draft.text : defaultOf(field));
      field.classList.toggle("gi-edited", !!draft && "giWas" in field.dataset);
      if (draft) unfold(field.closest("details"));
      texts.set(nameOf(field), textOf(field));
    }
    for (const part of all(form, "[data-gi-when]")) {
      if (formOf(part) !== form) continue;
      const [name, values] = part.dataset.giWhen.split("=");
      reveal(part, values.split(",").includes(texts.get(name)));
    }
    all(form, "[data-gi-rows]").forEach(growRows);
    reportOrphans(form, drafts);
    if (form.dataset.giLive) share(form.dataset.giLive, drafts);
  }

  // What was typed before a reload does not act from behind a fold.
  function unfold(details) {
    if (details && !known.has(details)) details.open = true;
    if (details) known.add(details);
  }

  // Shiny draws no output that it takes for hidden, and older releases look
  // again only when they are told.
  function reveal(part, shown) {
    if (part.hidden !== shown) return;
    part.hidden = !shown;
    if (part.querySelector(".shiny-html-output")) {
      $(part).trigger(shown ? "shown" : "hidden");
    }
  }

  function growRows(holder) {
    const rows = Array.from(holder.children);
    const typed = (field) => field.type === "text" && field.value;
    const inUse = rows.map((row) => all(row, FIELD).some(typed));
    const shown = Math.max(inUse.lastIndexOf(true) + 2, holder.dataset.giRows);
    rows.forEach((row, k) => reveal(row, k < shown));
  }

  // A live form has no button: the server hears of it when typing pauses.
  function share(input, drafts) {
    const texts = Object.entries(drafts).map(([name, d]) => [name, d.text]);
    clearTimeout(pauses.get(input));
    const tell = () => Shiny.setInputValue(input, Object.fromEntries(texts));
    if (Shiny.setInputValue) pauses.set(input, setTimeout(tell, 250));
  }

  // A line under a form's table, until the form is next sent.
  function remark(form, text) {
    const holder = form.querySelector(".gi-remarks") || form;
    const line = holder.appendChild(document.createElement("p"));
    line.className = "gi-remark";
    line.dataset.giOf = scopeOf(form);
    line.textContent = text;
  }

  // Typing for a trial that has left the table is never dropped in silence.
  function reportOrphans(form, drafts) {
    for (const line of all(form, ".gi-remark")) {
      if (line.dataset.giOf !== scopeOf(form)) line.remove();
    }
    const drawn = form.querySelector("[data-gi-scope]");
    const busy = awaited.has(rootOf(form).dataset.giInput);
    if (!form.querySelector(".gi-orphans") || busy || !drawn) return;
    const lost = new Map();
    for (const name of Object.keys(drafts)) {
      if (fieldIn(form, name) || !name.includes(":")) continue;
      const trial = name.split(":")[1];
      const text = name.startsWith("failed") ? "failed" : drafts[name].text;
      lost.set(trial, [...(lost.get(trial) || []), text]);
      delete drafts[name];
    }
    if (lost.size > 0) save(keyOf(form), drafts);
    for (const [trial, texts] of lost) {
      remark(
        form,
        `Trial ${trial} is no longer pending, so what you typed for it ` +
          `(${texts.join("; ")}) was not recorded. See the History page.`
      );
    }
  }

  // Requests -----------------------------------------------------------------

  function send(button) {
    const root = rootOf(button);
    const form = formOf(button);
    const input = root.dataset.giInput;
    const app = window.Shiny && Shiny.shinyapp;
    if (awaited.has(input) || !app || !app.isConnected()) return;
    const fields = {};
    const was = {};
    for (const field of fieldsOf(form)) {
      if ("giWas" in field.dataset || field.closest("[hidden]")) continue;
      fields[nameOf(field)] = textOf(field);
    }
    for (const [name, draft] of Object.entries(load(keyOf(form)))) {
      if (draft.was === undefined) continue;
      fields[name] = draft.text;
      was[name] = draft.was;
    }
    all(form, ".gi-remark").forEach((line) => line.remove());
    awaited.set(input, { root: root, key: keyOf(form), fields: fields });
    root.classList.add("gi-busy");
    const { giAction: action, giArg: arg } = button.dataset;
    Shiny.setInputValue(
      input,
      { action, arg, scope: scopeOf(form), fields, was },
      { priority: "event" }
    );
  }

  function receive(reply) {
    const request = awaited.get(reply.input);
    if (!request) return;
    const drafts = load(request.key);
    for (const name of reply.clear) {
      const typedOn = drafts[name] && drafts[name].text !== request.fields[name];
      if (!typedOn) delete drafts[name];
    }
    save(request.key, drafts);
    if (reply.go) return location.assign(reply.go);
    awaited.delete(reply.input);
    request.root.classList.remove("gi-busy");
    refresh();
  }

  // Redraws ------------------------------------------------------------------

  function noteCaret() {
    const node = document.activeElement;
    if (node && rootOf(node)) {
      const form = formOf(node);
      caret = {
        node: node, root: rootOf(node), card: node.closest(".gi-card"),
        form: form && form.dataset.giForm,
        range: [node.selectionStart, node.selectionEnd],
      };
    } else if (caret && caret.node.isConnected) caret = null;
  }

  // To the control's redrawn self. If it has none, to its card or its page, and
  // never to another button, which the next key might press.
  function returnCaret() {
    if (!caret || caret.node.isConnected) return;
    const { node, root, card, form, range } = caret;
    caret = null;
    if (document.activeElement !== document.body) return;
    const alike = (other) =>
      formOf(other).dataset.giForm === form &&
      ["giField", "giAction", "giArg"].every(
        (key) => other.dataset[key] === node.dataset[key]
      );
    const heir =
      all(root, FIELD + ", [data-gi-action]").find(alike) ||
      (card && card.isConnected && card) ||
      all(root, ".gi-card").find((other) => other.offsetParent);
    if (!heir) return;
    heir.focus({ preventScroll: true });
    if (heir.type === "text") heir.setSelectionRange(...range);
  }

  const redraws = new MutationObserver(refresh);

  function refresh() {
    for (const root of all(document, ".gi-dashboard")) {
      if (!known.has(root)) adopt(root);
      all(root, "[data-gi-form]").forEach(restore);
    }
    returnCaret();
    redraws.takeRecords();
  }

  function adopt(root) {
    known.add(root);
    redraws.observe(root, { childList: true, subtree: true });
    const { page } = load(keyIn(root));
    const tab = all(root, ".nav a").find((a) => a.dataset.value === page);
    if (tab) tab.click();
  }

  // Typing -------------------------------------------------------------------

  // The field, and those under it in its table.
  function columnFrom(field) {
    const kind = nameOf(field).split(":")[0];
    const column = all(field.closest("table"), `[data-gi-field^="${kind}:"]`);
    return column.slice(column.indexOf(field));
  }

  function onEnter(event, field) {
    if (event.key !== "Enter" || event.isComposing) return;
    const form = formOf(field);
    const button = all(form, "[data-gi-action].gi-button").find(
      (candidate) => formOf(candidate) === form
    );
    if (field.closest("table")) (columnFrom(field)[1] || button).focus();
    else if (button && form.dataset.giForm !== "define") send(button);
    event.preventDefault();
  }

  // The field, and those to its right in its row.
  function rowFrom(field) {
    const row = all(field.closest("tr"), "input[type=text]" + FIELD);
    return row.slice(row.indexOf(field));
  }

  // Cells copied from a spreadsheet fill the table down and to the right. If
  // they do not fit they are likely to be misaligned, so none is taken.
  function onPaste(event, field) {
    const text = event.clipboardData.getData("text").replace(/[\r\n]+$/, "");
    if (!/[\t\r\n]/.test(text) || !field.closest("table")) return;
    event.preventDefault();
    const form = formOf(field);
    const lines = text.split(/\r\n|\r|\n/).map((line) => line.split("\t"));
    const rows = columnFrom(field).map(rowFrom);
    const width = Math.max(...lines.map((line) => line.length));
    all(form, ".gi-remark").forEach((line) => line.remove());
    const misfit =
      lines.length > rows.length
        ? `${lines.length} rows, and there is room for ${rows.length}`
        : lines.some((line, k) => line.length > rows[k].length) &&
          `${width} columns, and there is room for ${rows[0].length}`;
    if (misfit) return remark(form, `Nothing was pasted: you copied ${misfit}.`);
    lines.forEach((line, k) => {
      line.forEach((value, j) => {
        rows[k][j].value = value;
        remember(rows[k][j]);
      });
    });
    refresh();
  }

  function on(type, selector, handle) {
    document.addEventListener(type, (event) => {
      const node = event.target.closest && event.target.closest(selector);
      if (node && rootOf(node)) handle(event, node);
    });
  }

  for (const type of ["input", "change"]) {
    on(type, FIELD, (event, field) => {
      // A field that is being redrawn reports a last change.
      if (type === "change" && field.type === "text") return;
      remember(field);
      restore(formOf(field));
    });
  }
  on("keydown", "input" + FIELD, onEnter);
  on("paste", "input[type=text]" + FIELD, onPaste);
  on("click", "[data-gi-action]", (event, button) => {
    if (event.detail < 2) send(button);
  });
  on("click", ".gi-dismiss", (event, button) => {
    noteCaret();
    button.parentNode.remove();
  });
  on("click", ".gi-discard", (event, button) => {
    save(keyOf(formOf(button)), {});
    refresh();
  });
  on("click", ".nav a", (event, tab) => {
    save(keyIn(rootOf(tab)), { page: tab.dataset.value });
  });

  document.addEventListener(
    "toggle",
    (event) => rootOf(event.target) && $(event.target).trigger("shown"),
    true
  );
  // Back to a page that the browser kept would find its connection closed.
  window.addEventListener("pageshow", (event) => {
    if (event.persisted) location.reload();
  });
  $(document).on("shiny:value shiny:error", noteCaret);
  $(document).on("shiny:connected shiny:disconnected", (event) => {
    awaited.clear();
    for (const root of all(document, ".gi-dashboard")) {
      root.classList.remove("gi-busy");
      root.classList.toggle("gi-lost", event.type === "shiny:disconnected");
    }
  });
  // A module that is inserted later announces itself by binding its outputs.
  $(document).on("shiny:bound", ".gi-notices > *", () => setTimeout(refresh));
  $(() => {
    Shiny.addCustomMessageHandler("gittinsopt-reply", receive);
    refresh();
  });
})();
