import { useContext } from "react";
import { AppContext } from "../contexts.js";
import { Act, AskFirst } from "../parts/actions.jsx";
import { SavedLanguage } from "../parts/Language.jsx";
import { Standing } from "../parts/Standing.jsx";
import { Empty } from "../parts/states.jsx";
import { Invite, useInvitations } from "./Invite.jsx";

export function Witnesses() {
  const { witnesses } = useContext(AppContext).status;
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
      <TestWitnesses className="pp-row pp-centred" />
    </div>
  );
}

export function TestWitnesses({ className = "pp-row" }) {
  const { status, changed } = useContext(AppContext);
  if (!status.witnesses.some((witness) => witness.address)) return null;
  return (
    <div className={className}>
      {status.test_refusal ? (
        <p className="pp-soft">{status.test_refusal}</p>
      ) : (
        <AskFirst
          question="Each witness will get a real message, which says that it is only a test."
          yes="Send it"
          no="Not now"
          perform={(call) => call("POST", "/test", { witnesses: true }).then(() => changed())}
        >
          Send my witnesses a test
        </AskFirst>
      )}
    </div>
  );
}

function Witness({ id, name, state, address, language, ...standing }) {
  const { invite } = useInvitations();
  const { status, changed } = useContext(AppContext);
  const isLast = !status.witnesses.some((other) => other.id !== id && other.state === "ready");
  const rests =
    isLast && status.watch.phase !== "resting" ? " No other witness is ready, so the watch will rest." : "";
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
        <SavedLanguage {...{ id, name, language }} />
      </div>
      {!address && (
        <Act look="quiet" aria-label={`Invite again: ${name}`} perform={(call) => invite(call, name)}>
          Invite again
        </Act>
      )}
      <AskFirst
        aria-label={`Remove ${name}`}
        question={
          address
            ? `Hermes will no longer turn to ${name}.${rests}`
            : `The invitation for ${name} will no longer work.`
        }
        yes="Remove them"
        no="Keep them"
        perform={(call) => call("DELETE", `/witnesses/${id}`).then(({ sentence }) => changed(sentence))}
      >
        Remove
      </AskFirst>
    </li>
  );
}
