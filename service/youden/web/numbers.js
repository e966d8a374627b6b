// Numbers as people type them, and as the page writes them.
// The boxes are text: a browser's number box drops a comma or a point, according to its locale.

/** What is in a box cannot be used. If it is unfinished, it may yet become a number that can. */
export class Invalid extends Error {
  constructor(input, advice) {
    super(`${input.labels[0].textContent.replace(", %", "").trim()}: ${advice}`);
    this.input = input;
    this.isUnfinished = /^[-+]?0*[.,]?0*$/.test(input.value.trim());
  }
}

/** With either decimal mark; NaN for anything else. */
export function parsed(text) {
  const plain = text.trim().replace("−", "-").replace(/[,٫]/, ".");
  const value = /^[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?$/i.test(plain) ? Number(plain) : NaN;
  return Number.isFinite(value) ? value : NaN;
}

export function readNumber(input) {
  const [, whole, rest] = input.value.trim().match(/^([-+−]?[1-9]\d{0,2}),(\d{3})$/) ?? [];
  if (whole) throw new Invalid(input, `write ${whole}${rest} or ${whole}.${rest}, whichever you mean.`);
  const value = parsed(input.value);
  if (Number.isNaN(value)) throw new Invalid(input, "type a number.");
  return value;
}

/** A percentage, as a fraction. With `isOpen`, it may be neither 0 nor 100. */
export function readShare(input, isOpen = false) {
  const share = Number((parsed(input.value.replace(/%\s*$/, "")) / 100).toPrecision(12));
  if (isOpen ? share > 0 && share < 1 : share >= 0 && share <= 1) return share;
  throw new Invalid(input, `type a number ${isOpen ? "above 0 and below 100" : "from 0 to 100"}.`);
}

/** A whole number, whose thousands may be set apart. */
export function readCount(input) {
  const text = input.value.trim();
  if (/^(\d{1,15}|[1-9]\d{0,2}([\s,.']\d{3}){1,4})$/.test(text)) return Number(text.replace(/\D/g, ""));
  throw new Invalid(input, "type a whole number.");
}

/** {value} from `read()`, or {invalid}. */
export function attempt(read) {
  try {
    return { value: read() };
  } catch (error) {
    if (error instanceof Invalid) return { invalid: error };
    throw error;
  }
}

export const count = (value) => value.toLocaleString("en", { maximumFractionDigits: 8 });
export const area = (value) => value.toFixed(value > 0.9995 && value < 1 ? 5 : 3);
export const signed = (value) => `${value < 0 ? "−" : ""}${Math.abs(value).toFixed(3)}`;
export const ratio = (value) => (value >= 1000 ? count(Math.round(value)) : value ? value.toPrecision(3) : "0");
export const pValue = (value) => (value === null ? "undefined" : value < 0.001 ? "< 0.001" : value.toFixed(3));

/** With enough digits that what is nearly 0 or 100% does not read as exactly so. */
export function percent(value) {
  const fromEnd = Math.min(value, 1 - value);
  const places = fromEnd > 0 ? Math.min(Math.max(1, -1 - Math.floor(Math.log10(fromEnd))), 8) : 0;
  return `${(100 * value).toFixed(places)}%`;
}

/** A reply's Estimate, as the text of its value and of its limits. */
export function estimate(reply, field, written) {
  const isInfinite = (at) => reply.notes?.some((note) => note.field === at && note.code === "infinite");
  const { value, lower, upper } = reply[field];
  const unbounded = isInfinite(field) || isInfinite(`${field}.upper`) ? "∞" : "";
  const top = upper == null ? unbounded : written(upper);
  return {
    value: value === null ? (isInfinite(field) ? "∞" : "undefined") : written(value),
    limits: lower != null && top ? `${written(lower)} to ${top}` : "",
  };
}
