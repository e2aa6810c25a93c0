import { useContext } from "react";
import { AppContext } from "../contexts.js";
import { spellMoment } from "../words.js";
import { Checklist } from "./Checklist.jsx";
import { HowItWorks } from "./HowItWorks.jsx";
import { Settings } from "./Settings.jsx";

const MOMENT = { dateStyle: "medium", timeStyle: "short" };

export function Watch() {
  const { watch, journal } = useContext(AppContext).status;
  return (
    <>
      <HowItWorks watch={watch} />
      <Checklist />
      <Settings />
      <footer className="pp-colophon pp-narrow">
        {watch.last_sign && (
          <p>
            Hermes last heard from you on {spellMoment(watch.last_sign.at, MOMENT)} ({watch.last_sign.text}).
            Looking at this page does not count; changing something does.
          </p>
        )}
        {journal.length > 0 && (
          <details>
            <summary>What has happened</summary>
            <ol>
              {journal.toReversed().map(({ at, text }, index) => (
                <li key={index}>
                  <span>{spellMoment(at, MOMENT)}</span> {text}
                </li>
              ))}
            </ol>
          </details>
        )}
      </footer>
    </>
  );
}
