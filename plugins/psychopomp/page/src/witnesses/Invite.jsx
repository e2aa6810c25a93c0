import { Button } from "kit";
import { useContext, useState } from "react";
import { useAction } from "../backend.js";
import { PageContext } from "../contexts.js";
import { Copy } from "../parts/actions.jsx";
import { Field } from "../parts/Field.jsx";
import { Message, Problem } from "../parts/states.jsx";
import { useUnsaved } from "../unsaved.js";

/** The backend gives an invitation once. It is shown for as long as its witness has not answered. */
export function useInvitation() {
  const { status, changed } = useContext(PageContext);
  const [invitation, setInvitation] = useUnsaved("invitation");
  const isOpen = status.witnesses.some(({ id, state }) => id === invitation?.id && state === "invited");

  async function invite(call, name) {
    setInvitation(await call("POST", "/witnesses", { name }));
    await changed();
  }

  return { invitation: isOpen && invitation, invite };
}

export function Invite() {
  return <InviteForm {...useInvitation()} />;
}

export function InviteForm({ invitation, invite }) {
  const [name, setName] = useState("");
  const action = useAction((call) => invite(call, name).then(() => setName("")));
  return (
    <>
      <form className="pp-row pp-inline-form" {...action.form}>
        <Field label="Your witness’s name" value={name} onChange={setName} />
        <Button type="submit">Invite</Button>
        <Problem>{action.error}</Problem>
      </form>
      {invitation && (
        <section className="pp-invitation pp-stack" aria-label="Invitation" aria-live="polite">
          <p className="pp-label">
            Send this to <bdi>{invitation.name}</bdi> yourself
          </p>
          <blockquote>{invitation.message}</blockquote>
          {invitation.notes.map((note) => (
            <p className="pp-soft" key={note}>
              <Message>{note}</Message>
            </p>
          ))}
          <div className="pp-row">
            <Copy look="main" text={invitation.message}>
              Copy the message
            </Copy>
          </div>
        </section>
      )}
    </>
  );
}
