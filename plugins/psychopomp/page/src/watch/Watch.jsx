import { useContext } from "react";
import { PageContext } from "../contexts.js";
import { count, spellMoment } from "../words.js";
import { Checklist } from "./Checklist.jsx";
import { HowItWorks } from "./HowItWorks.jsx";

const MOMENT = { dateStyle: "medium", timeStyle: "short" };

export function Watch() {
  const { watch, journal } = useContext(PageContext).status;
  return (
    <>
      <HowItWorks watch={watch} />
      <Checklist />
      <footer className="pp-colophon pp-narrow">
        {watch.last_sign && (
          <p>
            Hermes last heard from you on {spellMoment(watch.last_sign.at, MOMENT)} ({watch.last_sign.text}).
            Looking at this page does not count; changing something does.
          </p>
        )}
        <p>
          Your name and the {count(watch.silence_days, "day")} of silence are the plugin’s settings,{" "}
          <code>owner_name</code> and <code>silence_days</code>. Desktop lists them under Settings › Plugins.
        </p>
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
