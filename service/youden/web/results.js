// The first tab's one render: the state in, the screen out.

import { showChoices } from "./choices.js";
import { area, estimate, percent } from "./numbers.js";
import { outcome } from "./outcome.js";
import { areaSentence, bestSentence, binsSentence, describe, inWords } from "./sentences.js";
import { showComparison, showGroups } from "./tables.js";
import { takeaway } from "./takeaway.js";
import { element, markInvalid, percentage, showFigure, showNotes, statusLine, write } from "./widgets.js";

const UNSHOWN_FIELDS = /^(gini|p_value|rank_sum_p_value)|\.(standard_error|statistic|df)$/;
const panel = element("file-panel");
const [threshold, slider, prevalence] = ["threshold", "threshold-slider", "prevalence"].map(element);
const showOutcome = outcome(panel.querySelector(".outcome"));
const [showStatus, showFigureStatus, showPointStatus] = ["status", "figure-status", "point-status"].map((id) =>
  statusLine(element(id)),
);

/** The thresholds that the slider stops at. The curve's first is beyond every score. */
export const stopsOf = (report) => report.roc.thresholds.slice(1).sort((a, b) => a - b);

/** The notes on the file and on the numbers that are shown. */
function notesOf({ report, comparison, notes = [] }) {
  const ofParts = ({ field }) => field in report && !field.startsWith("n_");
  const ofReply = report ? [...report.notes.filter((note) => !ofParts(note)), ...report.auc.notes] : comparison.notes;
  return [...notes, ...ofReply].filter(({ field }) => !UNSHOWN_FIELDS.test(field));
}

function showArea({ report, isBinned }) {
  const { auc, binning_bounds: bounds } = report.auc;
  const { value, limits } = estimate(report.auc, "auc", area);
  write(element("auc"), value);
  write(element("auc-interval"), limits && `95% CI ${limits}`);
  write(element("meaning"), auc.value === null ? "" : areaSentence(auc.value, report.direction));
  write(element("binned"), isBinned && bounds ? binsSentence(bounds) : "");
}

function showPoint(state, overview, at) {
  const { measures, thresholds, groups } = overview.report;
  const best = measures.threshold_used;
  write(element("best"), bestSentence(inWords(best, overview).rule, thresholds.expected));

  const isTyped = state.threshold === "typed";
  if (!isTyped) threshold.value = inWords(state.threshold ?? best, overview).box;
  if (thresholds.prevalence !== null) prevalence.placeholder = percent(thresholds.prevalence).replace("%", "");
  const stops = stopsOf(overview.report);
  slider.max = stops.length - 1;
  if (!at) return;
  const cut = at.threshold ?? best;
  const above = stops.findIndex((stop) => stop >= cut);
  slider.value = above < 0 ? slider.max : above;
  slider.setAttribute("aria-valuetext", threshold.value);
  write(element("rule"),
    `A case is called positive when its score is ${inWords(cut, overview, isTyped).rule}.` +
    (groups ? " These measures are of all groups together." : "") +
    (overview.isBinned && isTyped && !groups ? " The figure marks the nearest edge of a bin." : ""));
}

/** The call that gives what is on the screen, and the words that name its downloads. */
function offered({ file, options }, at, sheets) {
  const names = [file.name.replace(/(\.[a-z\d]+)?(\.gz|\.zst)?$/i, ""), ...(sheets.length > 1 ? [options.sheet] : [])];
  if (options.score_columns) {
    return [{ endpoint: "compare-many", file, options }, [...names, options.score_columns.join(" vs ")]];
  }
  // A threshold that was left alone is left out, so that the report says how it was chosen.
  return at ? [{ endpoint: "report", file, options: { ...options, ...at } }, [...names, options.score_column]] : [];
}

/** Returns the render. `onChange` is called when one of its own controls is used. */
export function renderer(onChange) {
  const placePrevalence = percentage(prevalence, onChange);
  const offer = takeaway(panel.querySelector(".takeaway"), onChange);

  return (state, { choice, at, drawFigure }) => {
    const overview = state.overview.current;
    const { report, comparison } = overview ?? {};
    const hasPoint = Boolean(report?.measures);
    write(element("file-name"), state.file.name);
    element("drop").classList.add("filled");
    showChoices(Boolean(state.table.current));
    showStatus([state.table, state.classes, state.summary, state.overview], choice);
    markInvalid(panel, choice.invalid ?? at.invalid);

    element("results").hidden = !overview;
    element("area").hidden = !report;
    element("operating-point").hidden = !hasPoint;
    showComparison(comparison);
    showGroups(overview, choice.whole?.options, state.point);
    showOutcome(state.point);
    showFigure(element("figure"), state.figure);
    element("overview").classList.toggle("compared", Boolean(comparison));
    if (!overview) return offer();

    if (report) showArea(overview);
    write(element("counts"), describe(report ?? comparison, choice.whole.options));
    showNotes(element("notes"), notesOf(overview));
    showFigureStatus([state.figure]);
    Object.assign(element("draw"), { hidden: !drawFigure, onclick: drawFigure });
    element("figure").classList.toggle("undrawn", Boolean(drawFigure) && !state.figure.value);
    if (hasPoint) showPoint(state, overview, at.value);
    placePrevalence();
    showPointStatus([state.point], at);
    offer(...offered(choice.whole, hasPoint ? at.value : {}, state.table.current.sheets));
  };
}
