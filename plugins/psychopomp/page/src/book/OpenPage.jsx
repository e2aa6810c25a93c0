import { Button } from "kit";
import { Act, AskFirst } from "../parts/actions.jsx";
import { Leaf } from "./Leaf.jsx";

export function OpenPage({ page, onEdit, onChanged }) {
  const { id, title, text, kept_back } = page;
  const change = (notice, method, path, body) => (call) =>
    call(method, `/pages/${id}${path}`, body).then(() => onChanged(id, notice));
  const keptNotice = kept_back
    ? "The page will be shared."
    : "The page is yours alone, and will not be shared.";
  return (
    <Leaf page={page}>
      <div className="pp-row pp-centred">
        {page.is_draft && (
          <Act look="main" perform={change("The page is in your Book.", "POST", "/add")}>
            Add to my Book
          </Act>
        )}
        <Button look="quiet" onClick={() => onEdit({ id, title, text, saved: { title, text } })}>
          Edit
        </Button>
        {!page.is_draft && (
          <Act look="quiet" perform={change(keptNotice, "PATCH", "", { kept_back: !kept_back })}>
            {kept_back ? "Share it again" : "Keep it back"}
          </Act>
        )}
        <AskFirst
          question="The page will be gone for good."
          yes="Delete it"
          perform={change("The page is deleted.", "DELETE", "")}
        >
          Delete
        </AskFirst>
      </div>
    </Leaf>
  );
}
