// Each drawing is a wash of gold under a line of ink, on a square of 64.
const DRAWINGS = {
  sprig: {
    wash:
      "M32 22c-5-5-4-12 0-18 4 6 5 13 0 18zM32 36c-9 0-14-6-16-14 9 1 14 6 16 14zM32 36c9 0 14-6 16-14-9 1-14 6-16 14z" +
      "M32 51c-11 1-18-5-22-13 11-1 18 4 22 13zM32 51c11 1 18-5 22-13-11-1-18 4-22 13z",
    line: "M32 61V18M32 36l-8-7M32 36l8-7M32 51l-11-7M32 51l11-7",
  },
  book: {
    wash: "M21 25a11 11 0 0 1 22 0c-4 0-8 2-11 5-3-3-7-5-11-5z",
    line:
      "M32 30c-6-6-16-6-24-4v25c8-2 18-2 24 4 6-6 16-6 24-4V26c-8-2-18-2-24 4v25M14 34c4-1 9 0 12 2M14 41c4-1 9 0 12 2" +
      "M50 34c-4-1-9 0-12 2M50 41c-4-1-9 0-12 2M32 5v4M17 10l3 3M47 10l-3 3",
  },
  moon: {
    wash: "M30 11a21 21 0 1 0 22 29 18 18 0 0 1-22-29z",
    line: "M30 11a21 21 0 1 0 22 29 18 18 0 0 1-22-29zM44 13v8M40 17h8M54 24v5M51.5 26.5h5",
  },
  checkIns: {
    wash: "M16 13h32a9 9 0 0 1 9 9v14a9 9 0 0 1-9 9H28l-11 9v-9h-1a9 9 0 0 1-9-9V22a9 9 0 0 1 9-9z",
    line:
      "M16 13h32a9 9 0 0 1 9 9v14a9 9 0 0 1-9 9H28l-11 9v-9h-1a9 9 0 0 1-9-9V22a9 9 0 0 1 9-9z" +
      "M19 29a2 2 0 1 0 4 0 2 2 0 0 0-4 0M30 29a2 2 0 1 0 4 0 2 2 0 0 0-4 0M41 29a2 2 0 1 0 4 0 2 2 0 0 0-4 0",
  },
  lantern: {
    wash: "M22 23h20l3 27H19z",
    line:
      "M22 23h20l3 27H19zM19 23h26l-8-8H27zM17 50h30v6H17zM27.5 15a6 6 0 1 1 9 0" +
      "M32 31c3 4 5 6 5 9a5 5 0 0 1-10 0c0-3 2-5 5-9zM6 36h5M53 36h5M9 25l4 2M55 25l-4 2",
  },
  letter: {
    wash: "M18 19h40L38 37z",
    line: "M18 19h40v29H18zM18 19l20 18 20-18M18 48l15-15M58 48L43 33M4 26h9M8 34h5M2 42h11",
  },
};

export function Drawing({ name }) {
  const { wash, line } = DRAWINGS[name];
  return (
    <svg className="pp-drawing" viewBox="0 0 64 64" aria-hidden="true">
      <path className="pp-wash" d={wash} />
      <path d={line} />
    </svg>
  );
}
