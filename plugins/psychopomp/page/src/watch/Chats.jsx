import { useContext } from "react";
import { AppContext } from "../contexts.js";
import { Act, AskFirst, Copy } from "../parts/actions.jsx";
import { Detail, Standing } from "../parts/Standing.jsx";

const COMMAND = "/psychopomp here";

/** A chat counts only after a round trip, so this step has to begin on the phone. */
export function Chats({ detail }) {
  const { status, changed } = useContext(AppContext);
  if (!status.chats.length) {
    return (
      <>
        <Detail>{detail}</Detail>
        <p className="pp-soft">
          {status.has_gateway ? "Send" : "Then send"} this to your Hermes from your phone, in a private chat.
        </p>
        <div className="pp-row">
          <code className="pp-command">{COMMAND}</code>
          <Copy text={COMMAND}>Copy</Copy>
        </div>
      </>
    );
  }

  return (
    <>
      {status.chats.map(({ address, ...standing }) => (
        <div className="pp-row" key={address}>
          <div className="pp-grows">
            <code>{address}</code>
            <Standing {...standing} />
          </div>
          <AskFirst
            aria-label={`Forget ${address}`}
            question={`Hermes will no longer check in there.${status.chats.length > 1 ? "" : " It is your only chat, so the watch will rest."}`}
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
        <Act
          look="quiet"
          perform={(call) => call("POST", "/test", { witnesses: false }).then(() => changed())}
        >
          Send me a test
        </Act>
      </div>
    </>
  );
}
