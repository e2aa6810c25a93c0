import { Button } from "kit";
import { useAction, useRemote } from "../backend.js";
import { Leaf } from "../book/Leaf.jsx";
import { Loading, Problem } from "../parts/states.jsx";

// The model wrote the id, and it becomes part of a path.
const ID = /^[\w-]{1,64}$/;

/** A page that Hermes proposes, in the chat. Its words come only from the stored draft. */
export function Card({ id = "", streaming, onOpenBook }) {
  return (
    <div className="pp-card">
      {ID.test(id.trim()) ? (
        <Proposal key={id} path={`/pages/${id.trim()}`} onOpenBook={onOpenBook} />
      ) : streaming ? (
        <Loading>Hermes is writing your page…</Loading>
      ) : (
        <Problem>This card names no page. Ask Hermes to draft it again.</Problem>
      )}
    </div>
  );
}

function Proposal({ path, onOpenBook }) {
  const { data, error, reload } = useRemote(path);
  const add = useAction(async (call) => {
    await call("POST", `${path}/add`);
    await reload();
  });
  if (!data) {
    return error ? <Problem onRetry={reload}>{error}</Problem> : <Loading>Fetching your page…</Loading>;
  }
  const isDraft = data.page.is_draft;
  return (
    <Leaf page={data.page}>
      <div className="pp-row">
        {isDraft && (
          <Button look="main" {...add.button}>
            Add to my Book
          </Button>
        )}
        <p className="pp-soft" role="status">
          {isDraft ? "It is only a draft until you add it." : "This page is in your Book."}
        </p>
        {!isDraft && <Button onClick={onOpenBook}>Open Psychopomp</Button>}
      </div>
      <Problem>{add.error || error}</Problem>
    </Leaf>
  );
}
