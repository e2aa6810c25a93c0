import { useEffect } from "react";

const ALONE = `
  html, body { display: block !important; height: auto !important; max-height: none !important;
    overflow: visible !important; background: #fff !important; color-scheme: light !important; }
  html { font-size: 10.5pt !important; }
  body > :not(.pp-printed), body::before, body::after { display: none !important; }
  .pp-printed { display: block !important; color: var(--ink); font: 1.15rem/1.7 var(--serif); }`;

/** A browser prints only the visible part of a frame. So on paper, the Book takes the place of the app. */
export function usePrinted(html) {
  useEffect(() => {
    if (!html) return;
    const book = new DOMParser().parseFromString(html, "text/html");
    const { lang, dir } = book.documentElement;
    const styles = book.querySelector("style");
    const sheet = document.createElement("style");
    Object.assign(sheet, { media: "print", textContent: styles.textContent + ALONE });
    const printed = Object.assign(document.createElement("div"), { className: "pp-printed", lang, dir });
    printed.style.display = "none";
    printed.attachShadow({ mode: "closed" }).append(styles, ...book.body.childNodes);
    document.body.append(sheet, printed);
    return () => [sheet, printed].forEach((element) => element.remove());
  }, [html]);
}
