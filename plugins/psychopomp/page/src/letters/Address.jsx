import { useContext } from "react";
import { AppContext } from "../contexts.js";
import { useMemory } from "../memory.js";
import { Act, AskFirst, Copy } from "../parts/actions.jsx";

/** The ways to make sure that a waiting letter's address is its recipient's. None mentions a letter. */
export function Address({ id, to, address, witness, whose, is_disputed, is_untried }) {
  const { changed } = useContext(AppContext);
  const [invitation, setInvitation] = useMemory(`invitation for ${id} at ${address}`);
  const post = (step, notice) => (call) => call("POST", `/letters/${id}/${step}`).then(() => changed(notice));
  const invite = async (call) => setInvitation((await call("POST", `/letters/${id}/invite`)).message);
  return (
    <>
      {whose && <p className={is_disputed ? "pp-fails" : "pp-soft"}>{whose}</p>}
      <div className="pp-row pp-centred">
        {is_disputed && (
          <AskFirst
            question={`${whose} Should your letter to ${to} go there?`}
            yes="Yes, use it"
            no="Not now"
            perform={post("agree", "The letter has its address.")}
          >
            Agree to this address
          </AskFirst>
        )}
        {is_untried && (
          <AskFirst
            question={`Hermes will greet ${to} at ${address}, and ask for an OK. It says nothing of a letter.`}
            yes="Send it"
            no="Not now"
            perform={post("test", "The greeting will go as soon as it can.")}
          >
            Try the address
          </AskFirst>
        )}
        {(is_disputed || is_untried || !(address || witness)) && !invitation && (
          <Act look="quiet" perform={invite}>
            Ask for their chat
          </Act>
        )}
      </div>
      {invitation && (
        <section className="pp-invitation pp-stack" aria-label={`Invitation for ${to}`}>
          <blockquote dir="auto">{invitation}</blockquote>
          <Copy text={invitation}>Copy the message</Copy>
        </section>
      )}
    </>
  );
}
