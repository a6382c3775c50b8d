// The tables of results: a matrix of solutions and suites for each problem, and the overview of a class.

const verdictButton = (verdict, note, open) => cellButton(VERDICTS[verdict][1], VERDICTS[verdict][0], note, open);

function overallButton(row) {
  const label = row.good && row.verdict !== "AC" ? "as labelled" : !row.good && row.verdict === "AC" ? "misses its label" : null;
  const score = page.is_class && row.grade === null ? "no grade" : row.score;
  return verdictButton(row.verdict, joined(score, label), () => openRow(row));
}

function suiteColumn(suite, at) {
  const cell = (row) => {
    const result = row.cells[at];
    if (result === null) return null;
    const passed = result.runs.filter((run) => run.verdict === "AC").length;
    const note = joined(!failedBeforeRunning(result) && `${passed}/${result.runs.length}`, result.score !== null && `${result.score} pt`);
    return verdictButton(result.verdict, note, () => openCell(row, suite, result));
  };
  return { name: suite.name, note: joined(suite.points !== null && `${suite.points} pt`, suite.hidden && "hidden"), cell };
}

const slowestButton = ({ slowest }) =>
  (slowest ? cellButton("slowest", runTime(slowest), slowest.test.id, () => openRow(slowest.row, slowest)) : null);

function matrix(problem) {
  // Where the lowest score is the best, the 0 of a solution that failed must not come first.
  const rank = ({ verdict, grade: [score] }) => (!problem.lowest_is_best ? score : hasScore(verdict) ? -score : -Number.MAX_VALUE);
  for (const row of problem.rows) row.rank = row.grade === null ? null : rank(row);
  return filteredTable(problem.rows, (rows) => {
    const isShown = (_, at) => !onlyFailures.checked || rows.some((row) => row.cells[at] && isFailure(row.cells[at].verdict));
    const slowest = rows.some((row) => row.slowest) ? [{ name: "Slowest case", cell: slowestButton }] : [];
    return [{ name: "Overall", cell: overallButton }, ...problem.suites.map(suiteColumn).filter(isShown), ...slowest];
  });
}

function overviewTable() {
  const byStudent = page.problems.map(({ rows }) => new Map(rows.map((row) => [row.name, row])));
  const rows = page.overview.map((student) => {
    const results = byStudent.map((results) => results.get(student.name));
    return {
      ...student,
      results,
      notes: student.note === null ? [] : [student.note],
      rank: student.total,
      good: student.total !== null && results.every((result) => result?.good),
      slowest: highest(results.map((result) => result?.slowest), (run) => run?.ms ?? null),
    };
  });
  const problemColumn = (problem, at) => ({
    name: problem.id,
    cell: ({ cells, results }) => {
      const [points, result] = [cells[at] === null ? "–" : pointsText(cells[at]), results[at]];
      if (!result) return html("span", { class: "faint" }, points);
      return cellButton(VERDICTS[result.verdict][1], points, VERDICTS[result.verdict][0], () => openRow(result));
    },
  });
  const total = ({ total, max }) => (total === null ? html("span", { class: "faint" }, "no grade") : html("span", {}, html("b", {}, outOf(total, max))));
  return filteredTable(rows, () => [{ name: "Total", cell: total }, ...page.problems.map(problemColumn)]);
}
