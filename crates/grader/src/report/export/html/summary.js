// How a class did: the mean and the spread of its grades, and the cases that the most students fail.

const BINS = 10;
const HARDEST_SHOWN = 5;

function histogram(scores, max) {
  const bins = Array(BINS).fill(0);
  for (const score of scores) bins[Math.max(0, Math.min(BINS - 1, Math.floor((BINS * score) / max + 1e-9)))]++;
  const range = (at) => `${pointsText((max * at) / BINS)} to ${pointsText((max * (at + 1)) / BINS)}`;
  const bar = (size, at) => html("div", { title: `${range(at)}: ${count(size, NOUN)}` },
    size > 0 && html("small", {}, size), html("i", { style: `height: ${(3 * size) / Math.max(...bins)}rem` }));
  return html("div", { class: "histogram" }, bins.map(bar), html("small", {}, 0), html("small", {}, pointsText(max)));
}

/** Each of `grades` is a score and its maximum, or null for a student who has no grade. */
function spread(title, grades) {
  const graded = grades.filter((grade) => grade !== null);
  if (graded.length === 0) return html("div", {}, html("p", {}, `No ${NOUN} has a grade.`));
  const scores = graded.map(([score]) => score).sort((a, b) => a - b);
  const [, max] = highest(graded, ([, own]) => own);
  const meanOf = (values) => values.reduce((sum, value) => sum + value) / values.length;
  const mean = meanOf(scores);
  const median = meanOf(scores.slice((scores.length - 1) >> 1, (scores.length >> 1) + 1));
  const deviation = Math.sqrt(meanOf(scores.map((score) => (score - mean) ** 2)));
  const figure = (value) => (Math.abs(value) < 0.1 ? pointsText(+value.toFixed(6)) : `${+value.toFixed(2)}`);
  const ungraded = grades.length - graded.length;
  return html("div", { class: "spread" },
    html("h3", {}, `${title} of ${count(graded.length, NOUN)}`, ungraded > 0 && html("small", {}, ` not counting ${ungraded} with no grade`)),
    html("p", {}, html("b", {}, `Mean ${figure(mean)}`), `${max > 0 ? ` of ${pointsText(max)}` : ""}, standard deviation ${figure(deviation)}`),
    html("p", {}, `Lowest ${pointsText(scores[0])}, median ${pointsText(median)}, highest ${pointsText(scores.at(-1))}`),
    max > 0 && histogram(scores, max));
}

/** A case counts only the students who have a grade, and whose program ran on it. */
function hardestCases(problem) {
  const tallies = new Map(problem.suites.flatMap((suite) => suite.cases).map((test) => [test, { test, ran: 0, failed: [] }]));
  for (const row of problem.rows.filter((row) => row.grade !== null)) {
    for (const run of row.runs) {
      const tally = tallies.get(run.test);
      if (run.verdict !== "SK") tally.ran++;
      if (isFailure(run.verdict)) tally.failed.push(run);
    }
  }
  const hardest = [...tallies.values()].filter(({ failed }) => failed.length > 0).sort(descending(({ failed }) => failed.length));
  const item = ({ test, ran, failed }) => html("li", {}, html("button", {
    style: `--share: ${(100 * failed.length) / ran}%`,
    onclick: () => openRuns(`Who fails ${test.id}`, failed, (run) => run.row.name),
  }, html("span", {}, test.id), " ", html("span", {}, `${failed.length} of ${ran} fail`)));
  return hardest.length > 0 && html("div", {},
    html("h3", {}, "Most failed cases", hardest.length > HARDEST_SHOWN && html("small", {}, ` ${HARDEST_SHOWN} of the ${hardest.length} that someone fails`)),
    html("ol", { class: "hardest" }, hardest.slice(0, HARDEST_SHOWN).map(item)));
}

function verdictCounts(rows) {
  const counts = Object.entries(VERDICTS).map(([verdict, [name]]) => [name, rows.filter((row) => row.verdict === verdict).length]);
  return html("p", { class: "verdicts faint" }, joined(...counts.map(([name, size]) => size > 0 && `${name}: ${size}`)));
}

/** A jury's solutions are meant to fail, and a few solutions of one's own have no mean worth knowing. */
function summary(problem) {
  const { rows } = problem;
  if (rows.length < 2 || page.is_verified) return null;
  const grades = page.is_class && spread(problem.is_scored ? "Points" : "Passed cases", rows.map((row) => row.grade));
  return [verdictCounts(rows), html("div", { class: "summary" }, grades, hardestCases(problem))];
}
