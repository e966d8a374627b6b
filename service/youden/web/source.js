// What is sent for each question about a file: the file, or a summary that stands in for a large one.

import { PAUSE_FOR, pause } from "./answer.js";
import { post } from "./api.js";

const SMALL_FILE_BYTES = 1 << 20;
const SLIDER_STOPS = 200;
const WIDEST_BOUNDS = 0.001; // bins that could move an AUC by more would show in its three decimals

const isLarge = (file) => file.size > SMALL_FILE_BYTES;
const hasEstimatedWeights = (options) => Boolean(options.time_column) || options.missing === "adjust";
export const isWeighted = (options) => Boolean(options.weight_column) || hasEstimatedWeights(options);

/** A summary holds one score, and nothing that ties a row to other rows. */
export const takesSummary = (file, options) =>
  isLarge(file) && !options.score_columns && !options.cluster_column && !hasEstimatedWeights(options);

export const sendsLargeFile = (source) => Boolean(source.file) && isLarge(source.file);

/** A source is a call without its endpoint. Sending a large file first waits for typing to stop. */
export async function ask(source, endpoint, asked, transfer, accept) {
  if (sendsLargeFile(source)) await pause(PAUSE_FOR.upload);
  return post({ ...source, endpoint, options: { ...source.options, ...asked } }, transfer, accept);
}

function standIn({ summaries }, { direction, group_by }) {
  return { options: { summaries, direction, group_by: group_by && [group_by] } };
}

/** The results for a choice of columns, with the source to put further questions to. */
export async function overviewOf(whole, summarised, transfer) {
  if (whole.options.score_columns) {
    return { source: whole, comparison: await ask(whole, "compare-many", {}, transfer) };
  }
  const reportOf = (source) => ask(source, "report", { max_points: SLIDER_STOPS }, transfer);
  if (summarised) {
    const source = standIn(summarised, whole.options);
    const report = await reportOf(source);
    const results = [report, ...(report.groups ?? []).map((group) => group.result)];
    const isFine = ({ auc: { binning_bounds: bounds } }) => !bounds || bounds.upper - bounds.lower <= WIDEST_BOUNDS;
    if (results.every(isFine)) return { source, report, isBinned: !summarised.exact, notes: summarised.notes };
  }
  return { source: whole, report: await reportOf(whole) };
}

/** The measures at exactly this threshold. `last` is the reply before, for the same columns. */
export async function measuresAt(threshold, prevalence, { whole, source, last }, transfer) {
  const { options } = whole;
  const isCounted = !isWeighted(options) && !options.cluster_column && !options.group_by;
  if (isCounted && last?.threshold_used === threshold) {
    // Only the prevalence has changed, and the four counts are all that the measures depend on.
    const counts = { options: { confusion_matrix: last.confusion_matrix } };
    return { ...(await ask(counts, "measures", { prevalence }, transfer)), threshold_used: threshold };
  }
  const reply = await ask(source, "measures", { threshold, prevalence }, transfer);
  const results = [reply, ...(reply.groups ?? []).map((group) => group.result)];
  // A summary moves a threshold that is inside one of its bins. Only the rows can tell there.
  const wasMoved = !source.file && results.some((result) => result.threshold_used !== threshold);
  return wasMoved ? ask(whole, "measures", { threshold, prevalence }, transfer) : reply;
}
