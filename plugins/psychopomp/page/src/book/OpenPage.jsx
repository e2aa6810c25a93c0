import { Button } from "kit";
import { useContext } from "react";
import { PageContext } from "../contexts.js";
import { usePlace } from "../memory.js";
import { Act, AskFirst } from "../parts/actions.jsx";
import { Leaf } from "./Leaf.jsx";
import { useWriting } from "./writing.js";

export function OpenPage({ page }) {
  const { changed } = useContext(PageContext);
  const { edit } = useWriting();
  const [, go] = usePlace();
  const { id, kept_back } = page;
  const change = (notice, method, path, body) => async (call) => {
    // The page stays open, though adding a draft moves it in the list.
    go({ pageId: id });
    await call(method, `/pages/${id}${path}`, body);
    await changed(notice);
  };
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
        <Button look="quiet" onClick={() => edit(page)}>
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
