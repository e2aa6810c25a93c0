import { useContext } from "react";
import { PageContext } from "../contexts.js";
import { Copy } from "../parts/actions.jsx";
import { spellMoment } from "../words.js";

/** The page never makes a kit: its cards must not pass through a browser. */
export function Kit() {
  const { kit } = useContext(PageContext).status;
  return (
    <section className="pp-paper pp-narrow pp-stack" aria-label="The kit">
      <h2>A kit that outlives this machine</h2>
      <p className={kit.is_stale ? "pp-fails" : undefined}>
        {kit.sentence} {kit.exists && `It was made on ${spellMoment(kit.made_at)}.`}
      </p>
      <p className="pp-soft">
        A kit is one file with your Book and letters, and some printed cards that open it together. Make it in
        a terminal, on the machine where Hermes runs.
      </p>
      <div className="pp-row">
        <code className="pp-command">{kit.command}</code>
        <Copy text={kit.command}>Copy the command</Copy>
      </div>
    </section>
  );
}
