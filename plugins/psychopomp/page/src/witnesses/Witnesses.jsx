import { useContext } from "react";
import { PageContext } from "../contexts.js";
import { Act, AskFirst } from "../parts/actions.jsx";
import { Standing } from "../parts/Standing.jsx";
import { Empty } from "../parts/states.jsx";
import { Invite, useInvitations } from "./Invite.jsx";

export function Witnesses() {
  const { status, changed } = useContext(PageContext);
  const { witnesses, test_refusal } = status;
  const test = (call) => call("POST", "/test", { witnesses: true }).then(() => changed());
  return (
    <div className="pp-narrow pp-stack pp-roomy">
      <Empty
        drawing="lantern"
        title={witnesses.length ? "The people you trust" : "Who would know how you are?"}
      >
        <p className="pp-soft">
          If you fall silent and do not answer, Hermes asks your witnesses. Nothing is carried until one of
          them sends the code. Two are safer than one.
        </p>
      </Empty>
      <div className="pp-paper pp-stack">
        {witnesses.length > 0 && (
          <ul className="pp-people" aria-label="Witnesses">
            {witnesses.map((witness) => (
              <Witness key={witness.id} {...witness} />
            ))}
          </ul>
        )}
        <Invite />
      </div>
      {witnesses.some((witness) => witness.address) && (
        <div className="pp-row pp-centred">
          {test_refusal ? (
            <p className="pp-soft">{test_refusal}</p>
          ) : (
            <AskFirst
              question="Each witness will get a real message, which says that all is well."
              yes="Send it"
              no="Not now"
              perform={test}
            >
              Send my witnesses a test
            </AskFirst>
          )}
        </div>
      )}
    </div>
  );
}

function Witness({ id, name, state, address, ...standing }) {
  const { invite } = useInvitations();
  const { changed } = useContext(PageContext);
  return (
    <li className="pp-row">
      <span className="pp-mark" data-done={state === "ready" && !standing.is_failing} aria-hidden="true">
        {[...name][0]}
      </span>
      <div className="pp-grows">
        <h3>
          <bdi>{name}</bdi>
        </h3>
        <Standing {...standing} />
      </div>
      {!address && (
        <Act look="quiet" aria-label={`Invite again: ${name}`} perform={(call) => invite(call, name)}>
          Invite again
        </Act>
      )}
      <AskFirst
        aria-label={`Remove ${name}`}
        question={`Hermes will no longer turn to ${name}. Without a witness, the watch rests.`}
        yes="Remove them"
        no="Keep them"
        perform={(call) => call("DELETE", `/witnesses/${id}`).then(() => changed(`You removed ${name}.`))}
      >
        Remove
      </AskFirst>
    </li>
  );
}
