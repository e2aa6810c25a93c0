import { Button } from "kit";
import { useContext } from "react";
import { LONG_PATIENCE_MS, useRemote } from "../backend.js";
import { AppContext } from "../contexts.js";
import { Act } from "../parts/actions.jsx";
import { saveFile } from "../parts/saving.js";
import { Loading, Problem } from "../parts/states.jsx";
import { count } from "../words.js";
import { usePrinted } from "./printing.js";

export function Preview({ onClose }) {
  const { book_stamp } = useContext(AppContext).status;
  const { data: book, error, reload } = useRemote("/book", { stamp: book_stamp, patience: LONG_PATIENCE_MS });
  usePrinted(book?.html);
  return (
    <div className="pp-stack">
      <div className="pp-row">
        <Button autoFocus onClick={onClose}>
          Back to my pages
        </Button>
        <p className="pp-soft pp-grows">
          {book &&
            `${count(book.pages, "page")}, as your witness would receive it. Pages kept back are left out.`}
        </p>
        {book && <Button onClick={() => window.print()}>Print</Button>}
        <Download look="main" />
      </div>
      {book ? (
        <iframe className="pp-preview" title="The Book" sandbox="" srcDoc={withOwnLinks(book.html)} />
      ) : error ? (
        <Problem onRetry={reload}>{error}</Problem>
      ) : (
        <Loading>Binding your Book…</Loading>
      )}
    </div>
  );
}

/** Otherwise the links in the Book's contents would lead to the address of the app around it. */
function withOwnLinks(html) {
  return html.replace("<head>", '<head><base href="about:srcdoc">');
}

export function Download({ look }) {
  async function download(call) {
    const { name, html } = await call("GET", "/book", undefined, LONG_PATIENCE_MS);
    saveFile(name, [html]);
  }
  return (
    <Act look={look} perform={download}>
      Download
    </Act>
  );
}
