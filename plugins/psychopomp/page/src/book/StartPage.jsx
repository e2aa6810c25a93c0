import { Button } from "kit";
import { useContext } from "react";
import { HostContext } from "../contexts.js";
import { Act } from "../parts/actions.jsx";
import { PAGE_PROMPT } from "../words.js";

export function StartPage({ onWrite }) {
  const { openChat } = useContext(HostContext);
  return (
    <div className="pp-row">
      {openChat && <Act perform={() => openChat(PAGE_PROMPT)}>Write with Hermes</Act>}
      <Button onClick={onWrite}>{openChat ? "Write it myself" : "Write a page"}</Button>
      {!openChat && <p className="pp-soft">or tell Hermes: “{PAGE_PROMPT}”</p>}
    </div>
  );
}
