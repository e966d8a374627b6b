// The first tab's results in plain words.

import { count, percent } from "./numbers.js";

/** A threshold for its box, and for a sentence. Going down, a summary's bin ends a hair under a round number. */
export function inWords(value, { report, isBinned }, isTyped = false) {
  const round = Number(value.toPrecision(15));
  const isUnderEdge = isBinned && !isTyped && report.direction === "lower" && round > value;
  if (isUnderEdge) return { box: `< ${round}`, rule: `below ${round}` };
  return { box: String(value), rule: `${value} or ${report.direction}` };
}

/** Which cases were analysed. */
export function describe(result, { sheet, horizon }) {
  const { n_positive, n_negative, n_dropped, n_censored, positive_label } = result;
  const parts = [`${count(n_positive)} positive (“${positive_label}”) and ${count(n_negative)} negative cases`];
  if (horizon !== undefined) parts[0] += ` by time ${horizon}`;
  if (sheet) parts[0] += ` in the sheet “${sheet}”`;
  if (n_censored) parts.push(`${count(n_censored)} censored`);
  if (n_dropped) parts.push(`${count(n_dropped)} dropped`);
  return parts.join("; ");
}

export const areaSentence = (auc, direction) =>
  `A random positive case scores ${direction} than a random negative one ${percent(auc)} of the time, ` +
  "a tie counting half; chance is 50%.";

export function binsSentence({ lower, upper }) {
  const [from, to] = [Math.floor(lower * 1e4), Math.ceil(upper * 1e4)].map((end) => (end / 1e4).toFixed(4));
  return `This large file's scores were put in fine bins. Unbinned, as in the downloads, its AUC is between ${from} ` +
    `and ${to}, and its best threshold may differ a little.`;
}

export function bestSentence(rule, expected) {
  const found = `In this file, sensitivity plus specificity is highest if scores that are ${rule} are called positive`;
  if (expected?.sensitivity == null || expected.specificity === null) return `${found}; new cases may fare worse.`;
  const [sensitivity, specificity] = [expected.sensitivity, expected.specificity].map(percent);
  return `${found}; on new cases, expect about ${sensitivity} sensitivity and ${specificity} specificity.`;
}
