// The controls above the tables, and how they filter and order rows.

/**
 * Keeps a control's value in the history, so that Back returns to the same view. The browser must not restore
 * the value itself, because it does so after the page is drawn, and sends no event.
 */
function remembered(key, control) {
  const property = control.type === "checkbox" ? "checked" : "value";
  const saved = history.state?.[key];
  const isOffered = !control.options || [...control.options].some((option) => option.value === saved);
  if (saved !== undefined && isOffered) control[property] = saved;
  const save = () => history.replaceState({ ...history.state, [key]: control[property] }, "");
  return fill(control, { autocomplete: "off", oninput: save }, []);
}

const names = new Intl.Collator(undefined, { numeric: true });
const byName = (a, b) => names.compare(a.name, b.name);

/** Puts the highest value first, and the rows that have no value last. */
const descending = (value) => (a, b) => (value(a) === null) - (value(b) === null) || value(b) - value(a) || 0;

/** Each order has a label, and a function that compares two rows of a table. */
const ORDERS = {
  ...(!page.is_class && { given: ["Original order", () => 0] }),
  best: ["Best score first", descending((row) => row.rank)],
  worst: ["Worst score first", descending((row) => (row.rank === null ? null : -row.rank))],
  name: ["Name", byName],
  time: ["Slowest first", descending((row) => row.slowest?.ms ?? null)],
};

const onlyFailures = remembered("failures", html("input", { type: "checkbox", id: "failures" }));
const search = remembered("search", html("input", { type: "search", placeholder: `Find a ${NOUN}`, "aria-label": `Find a ${NOUN}` }));
const order = remembered("order", html("select", { id: "order" }, Object.entries(ORDERS).map(([value, [label]]) => html("option", { value }, label))));

/** Letters whose stroke or ligature Unicode does not split off. */
const PLAIN_LETTERS = { ø: "o", ł: "l", đ: "d", ð: "d", ħ: "h", ı: "i", ß: "ss", æ: "ae", œ: "oe" };
const folded = (text) => text.normalize("NFKD").toLowerCase().replace(/\p{M}/gu, "").replace(/./gu, (letter) => PLAIN_LETTERS[letter] ?? letter);

/** The folders that all of `rows` have at the start of their names. */
function sharedFolder(rows) {
  let shared = rows[0].name.replace(/[^/]*$/, "");
  for (const { name } of rows) while (!name.startsWith(shared)) shared = shared.replace(/[^/]*\/$/, "");
  return shared;
}

/** The rows whose names have every word of the search. The shared folder is left out of both. */
function found(rows) {
  const shared = folded(sharedFolder(rows));
  const own = (text) => (text.startsWith(shared) ? text.slice(shared.length) : text);
  const words = own(folded(search.value).trim()).split(/[\s,]+/);
  return rows.filter((row) => words.every((word) => own(folded(row.name)).includes(word)));
}

function controls() {
  const hasSeveral = page.overview.length > 0 || page.problems.some((problem) => problem.rows.length > 1);
  return html("div", { class: "controls" },
    html("label", {}, onlyFailures, " Failures only"),
    hasSeveral && [search, html("label", {}, "Sort ", order)],
    html("small", {}, "Choose a verdict to see its cases."));
}
