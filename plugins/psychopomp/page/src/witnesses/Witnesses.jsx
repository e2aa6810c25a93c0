import { useContext } from "react";
import { PageContext } from "../contexts.js";
import { Act, AskFirst } from "../parts/actions.jsx";
import { Empty } from "../parts/states.jsx";
import { InviteForm, useInvitation } from "./Invite.jsx";

const STATES = {
  invited: () => "Invited. Their code has not arrived yet.",
  lapsed: () => "Their invitation has lapsed.",
  accepted: (address) => `Accepted, but no message has yet reached ${address}.`,
  ready: (address) => `Hermes can reach them at ${address}.`,
};

export function Witnesses() {
  const { status, changed } = useContext(PageContext);
  const { invitation, invite } = useInvitation();
  const { witnesses } = status;

  async function test(call) {
    await call("POST", "/test", { witnesses: true });
    await changed("A test is waiting to go to each witness.");
  }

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
              <Witness key={witness.id} {...witness} invite={invite} />
            ))}
          </ul>
        )}
        <InviteForm invitation={invitation} invite={invite} />
      </div>
      {witnesses.some((witness) => witness.address) && (
        <div className="pp-row pp-centred">
          <AskFirst
            question="Each witness will get a real message, which says that all is well."
            yes="Send it"
            no="Not now"
            perform={test}
          >
            Send my witnesses a test
          </AskFirst>
        </div>
      )}
    </div>
  );
}

function Witness({ id, name, state, address, invite }) {
  const { changed } = useContext(PageContext);
  return (
    <li className="pp-row">
      <span className="pp-mark" data-done={state === "ready"} aria-hidden="true">
        {[...name][0]}
      </span>
      <div className="pp-grows">
        <h3>
          <bdi>{name}</bdi>
        </h3>
        <p className="pp-soft">{STATES[state](address)}</p>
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
