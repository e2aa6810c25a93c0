import { useContext } from "react";
import { PageContext } from "../contexts.js";
import { Act, AskFirst, Copy } from "../parts/actions.jsx";

const COMMAND = "/psychopomp here";

/** A chat counts only after a round trip, so this step has to begin on the phone. */
export function Chats() {
  const { status, changed } = useContext(PageContext);
  if (!status.chats.length) {
    return (
      <>
        <p className="pp-soft">From your phone, send this to your Hermes in a private chat.</p>
        <div className="pp-row">
          <code className="pp-command">{COMMAND}</code>
          <Copy text={COMMAND}>Copy</Copy>
        </div>
      </>
    );
  }

  async function test(call) {
    const { addresses } = await call("POST", "/test", { witnesses: false });
    await changed(`A test is waiting to go to ${addresses.join(", ")}.`);
  }

  return (
    <>
      {status.chats.map(({ address, proved }) => (
        <div className="pp-row" key={address}>
          <p className="pp-soft pp-grows">
            {proved ? "Hermes can reach you at" : "No message has yet reached"} <code>{address}</code>
          </p>
          <AskFirst
            aria-label={`Forget ${address}`}
            question="Hermes will no longer check in there. Without a chat, the watch rests."
            yes="Forget this chat"
            perform={(call) => call("POST", "/chats/forget", { address }).then(() => changed("Forgotten."))}
          >
            Forget
          </AskFirst>
        </div>
      ))}
      <div className="pp-row">
        <p className="pp-soft pp-grows">
          To add a chat, send <code>{COMMAND}</code> in it.
        </p>
        <Act look="quiet" perform={test}>
          Send me a test
        </Act>
      </div>
    </>
  );
}
