import { MAX_EVIDENCE_CHARS } from "../../../shared/fairness/verify/pasted.ts";
import { utf8TextOf } from "../../../shared/input-error.ts";
import { t } from "../parts/words.ts";
import { MAX_MEGABYTES, Unusable } from "./unusable.ts";

export async function readText(file: File): Promise<string> {
  if (file.type.startsWith("image/")) throw new Unusable(t("unusable.picture"));
  if (file.size > MAX_EVIDENCE_CHARS) throw new Unusable(t("unusable.too-long", { megabytes: MAX_MEGABYTES }));
  const bytes = await file.arrayBuffer().catch(() => {
    throw new Unusable(t("unusable.unreadable", { name: file.name }));
  });
  const text = utf8TextOf(new Uint8Array(bytes));
  if (text === undefined) throw new Unusable(t("unusable.encoding", { name: file.name }));
  return text;
}

/** Files that are dropped on the page, or pasted into it. */
export function onFiles(take: (files: File[]) => void): void {
  const highlight = (on: boolean): boolean => document.body.classList.toggle("dropping", on);
  const hasFiles = ({ dataTransfer }: DragEvent): boolean => dataTransfer?.types.includes("Files") ?? false;
  addEventListener("dragover", (event) => {
    if (highlight(hasFiles(event))) event.preventDefault();
  });
  addEventListener("paste", ({ clipboardData }) => {
    // An editor puts a picture of the copied text beside the text.
    if (clipboardData && !clipboardData.getData("text")) take([...clipboardData.files]);
  });
  addEventListener("dragleave", () => highlight(false));
  addEventListener("drop", (event) => {
    highlight(false);
    if (!hasFiles(event)) return;
    event.preventDefault();
    take([...(event.dataTransfer?.files ?? [])]);
  });
}
