export const PAGE_PROMPT = "Let's write my page.";

// Screen recall skips a window that shows this: see confidential.py in the runtime.
export const CONFIDENTIAL_WINDOW = "Sealed letter, for no other eyes";

export function count(number, noun) {
  return `${number} ${noun}${number === 1 ? "" : "s"}`;
}

// Making a format costs far more than using one, and a year has over a hundred dates to spell.
const formats = new Map();

/** A moment, given in seconds since 1970. */
export function spellMoment(seconds, style = { dateStyle: "long" }) {
  const key = JSON.stringify(style);
  if (!formats.has(key)) formats.set(key, new Intl.DateTimeFormat("en-GB", style));
  return formats.get(key).format(seconds * 1000);
}

/** A calendar day such as 2026-12-28, which no time zone may shift. */
export function spellDay(day, style, daysLater = 0) {
  return spellMoment(Date.parse(day) / 1000 + daysLater * 86400, { ...style, timeZone: "UTC" });
}

export function yearOf(day) {
  return Number(day.slice(0, 4));
}
