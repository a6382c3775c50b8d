// Puts the page together.

function overviewSection() {
  const grades = page.overview.map(({ total, max }) => (total === null ? null : [total, max]));
  return html("section", { id: "overview" }, html("h2", {}, "All problems"), html("div", { class: "summary" }, spread("Totals", grades)), overviewTable());
}

const problemSection = (problem, number) => html("section", {},
  html("h2", {}, problem.id, problem.title !== null && html("small", {}, ` ${problem.title}`)),
  summary(problem),
  matrix(problem),
  plotSection(problem, number));

const headline = page.headline.replace("  ", ": ");
document.title = `${page.title}: ${headline}`;
document.body.append(html("main", {},
  html("h1", {}, page.title),
  html("p", { class: "headline" }, headline),
  page.notes.map((note) => html("p", { class: "note" }, note)),
  page.diagnostics.length > 0 && html("ul", {}, page.diagnostics.map(([kind, text]) => html("li", {}, html("b", {}, `${kind}: `), text))),
  page.problems.length > 0 && controls(),
  page.overview.length > 0 && overviewSection(),
  page.problems.map(problemSection)));
