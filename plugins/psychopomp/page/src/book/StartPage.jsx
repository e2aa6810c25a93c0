import { Button } from "kit";
import { useContext } from "react";
import { HostContext, AppContext } from "../contexts.js";
import { Act } from "../parts/actions.jsx";
import { PAGE_PROMPT, yearOf } from "../words.js";
import { useWriting } from "./writing.js";

/** From an earlier `year`, the page is for that year. Hermes helps with this week's alone. */
export function StartPage({ year }) {
  const { openChat } = useContext(HostContext);
  const { today } = useContext(AppContext).status;
  const { begin } = useWriting();
  if (year < yearOf(today)) {
    return (
      <div className="pp-row">
        <Button onClick={() => begin({ date: `${year}-12-31` })}>Write a page for {year}</Button>
      </div>
    );
  }
  return (
    <div className="pp-row">
      {openChat && <Act perform={() => openChat(PAGE_PROMPT)}>Write with Hermes</Act>}
      <Button onClick={() => begin({ date: today })}>{openChat ? "Write it myself" : "Write a page"}</Button>
      {!openChat && <p className="pp-soft">or tell Hermes: “{PAGE_PROMPT}”</p>}
    </div>
  );
}
