// The first tab's state. After every event, `update` asks what the choices call for, and renders.

import { Answer, PAUSE_FOR, pause } from "./answer.js";
import { post } from "./api.js";
import { chosen, chosenHorizon, clearChoices, form, offerClasses, offerColumns } from "./choices.js";
import { attempt, count, readNumber, readShare } from "./numbers.js";
import { renderer, stopsOf } from "./results.js";
import { ask, isWeighted, measuresAt, overviewOf, sendsLargeFile, takesSummary } from "./source.js";
import { SVG, element, onArrows } from "./widgets.js";

const FEWEST_REPLICATES = 20; // figures show nothing that is resampled
const [threshold, slider, prevalence] = ["threshold", "threshold-slider", "prevalence"].map(element);
const render = renderer(update);

const state = {
  file: null,
  opened: 0, // tells apart two files, which JSON cannot
  sheet: undefined, // until one is chosen, the first
  marker: "", // the scores that the threshold is for
  threshold: null, // null for the best, a number from the slider, or "typed"
  figureWanted: "", // the figure for which a large file may be sent again
  // Each answer depends on those before it.
  table: new Answer(update),
  classes: new Answer(update),
  summary: new Answer(update),
  overview: new Answer(update),
  point: new Answer(update),
  figure: new Answer(update),
};

/** The server knows which spellings are one class, and which class is plainly the positive one. */
async function classesOf(labels, transfer) {
  const options = { labels, scores: labels.map(() => 0) };
  try {
    return { labels, positive: (await post({ endpoint: "auc", options }, transfer)).positive_label };
  } catch (error) {
    if (error.body?.status !== 422) throw error;
    return { labels: error.body.labels };
  }
}

/** {whole}: the file with its options. Or else {hint} or {invalid}, which say what is lacking. */
function askColumns() {
  const { file, opened, sheet, table, classes } = state;
  table.ask([opened, sheet], (transfer) => post({ endpoint: "columns", file, options: { sheet } }, transfer));
  if (table.current) offerColumns(table.current);
  const label = table.current?.columns.find(({ name }) => name === chosen().label_column);
  if (label?.values) classes.ask([label.name, label.values], (transfer) => classesOf(label.values, transfer));
  else classes.forget();
  offerClasses(classes.current);

  const options = chosen();
  if (!table.current || (label?.values && !classes.current)) return {};
  if (!table.current.n_rows) return { hint: "There are no rows under the names of the columns." };
  if (!label) return { hint: "Choose the column that holds the true class." };
  if (!classes.current?.labels) {
    return { invalid: new Error(`“${label.name}” holds more than two classes. Choose a column with two.`) };
  }
  if (!options.positive_label && !classes.current.positive) return { hint: "Choose which class is the positive one." };
  if (!options.score_column && !options.score_columns) return { hint: "Choose the column that holds the score." };
  if (label.n_missing && !options.missing) {
    // A summary would leave these rows out without being asked to.
    const advice = "Fill them in, or choose what to do under “Missing values”.";
    return { invalid: new Error(`“${label.name}” is missing in ${count(label.n_missing)} of the rows. ${advice}`) };
  }
  const { value: horizon, invalid } = attempt(chosenHorizon);
  return invalid ? { invalid } : { whole: { file, options: { ...options, horizon } } };
}

function askOverview(whole) {
  const { opened, summary, overview } = state;
  const isSummarised = whole && takesSummary(whole.file, whole.options);
  if (isSummarised) {
    const undirected = { ...whole, options: { ...whole.options, direction: undefined } };
    summary.ask([opened, undirected], (transfer) => ask(undirected, "summaries", {}, transfer));
  } else summary.forget();
  if (!whole || (isSummarised && !summary.current)) overview.forget();
  else overview.ask([opened, whole], (transfer) => overviewOf(whole, summary.current, transfer));
}

/** The threshold and the prevalence that were set, each undefined if it was left to the data. */
function readPoint() {
  return {
    threshold: state.threshold === "typed" ? readNumber(threshold) : (state.threshold ?? undefined),
    prevalence: prevalence.value.trim() ? readShare(prevalence, true) : undefined,
  };
}

function askPoint(whole, at) {
  const { source, report } = state.overview.current ?? {};
  if (!report?.measures) return state.point.forget();
  if (!at) return state.point.withdraw();
  // The report's own measures lack the groups' at the same threshold, which are not worth an upload.
  const isInReport = !report.groups || sendsLargeFile(source);
  const last = state.point.value?.reply;
  state.point.ask(at, async (transfer) => {
    const shown = { prevalence: at.prevalence, isWeighted: isWeighted(whole.options) };
    if (at.threshold === undefined && !at.prevalence && isInReport) return { ...shown, reply: report.measures };
    await pause(PAUSE_FOR.numbers);
    const cut = at.threshold ?? report.measures.threshold_used;
    return { ...shown, reply: await measuresAt(cut, at.prevalence, { whole, source, last }, transfer) };
  });
}

/** Returns the function that draws a figure for which a large file must be sent again. */
function askFigure(whole, at) {
  const { source, report } = state.overview.current ?? {};
  if (!source) return state.figure.forget();
  const isMarked = report && !report.groups;
  if (isMarked && !at) return state.figure.withdraw();
  const asked = report ? { threshold: isMarked ? at.threshold : undefined, replicates: FEWEST_REPLICATES } : {};
  const question = JSON.stringify([state.opened, whole, asked]);
  if (sendsLargeFile(source) && state.figureWanted !== question) {
    state.figure.withdraw();
    return () => change({ figureWanted: question });
  }
  state.figure.ask(question, async (transfer) => {
    if (state.figure.value) await pause(PAUSE_FOR.figure);
    return ask(source, report ? "report" : "compare-many", asked, transfer, SVG);
  });
}

function update() {
  if (!state.file) return;
  const choice = askColumns();
  const marker = JSON.stringify([state.opened, state.sheet, form.elements.score_column.value]);
  if (marker !== state.marker) Object.assign(state, { marker, threshold: null });
  askOverview(choice.whole);
  const at = attempt(readPoint);
  askPoint(choice.whole, at.value);
  const drawFigure = askFigure(choice.whole, at.value);
  render(state, { choice, at, drawFigure });
}

function change(changes) {
  Object.assign(state, changes);
  update();
}

export function open(file) {
  clearChoices();
  change({ file, opened: state.opened + 1, sheet: undefined });
}

form.onsubmit = (event) => event.preventDefault();
form.oninput = form.onchange = ({ target }) => change(target.name === "sheet" ? { sheet: target.value } : {});
threshold.oninput = () => change({ threshold: "typed" });
slider.oninput = () => change({ threshold: stopsOf(state.overview.current.report)[slider.value] });
onArrows(threshold, (way) => {
  const { report } = state.overview.current;
  const now = attempt(() => readNumber(threshold)).value;
  const from = typeof state.threshold === "number" ? state.threshold : (now ?? report.measures.threshold_used);
  const stops = stopsOf(report);
  const next = way > 0 ? stops.find((stop) => stop > from) : stops.findLast((stop) => stop < from);
  change({ threshold: next ?? from });
});
element("reset").onclick = () => {
  prevalence.value = "";
  change({ threshold: null });
};
