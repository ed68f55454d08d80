/** The files that the user downloads and uploads. */
import { t } from "./locale";
import type { Request } from "./requests";

function save({ name = "", text = "" }: Record<string, string>): string {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([text], { type: "application/json" }));
  link.download = name;
  link.click();
  // A phone may ask where to put it before it reads it.
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
  return t("downloaded", { name });
}

export const exportAll = (): Request => ({ command: { type: "export" }, done: save });

/** `report` is told what came of it, which is too much to say in passing. */
export const importAll = (report: (text: string) => void): Request => ({
  command: { type: "import" },
  form: {
    title: t("import_title"),
    text: t("import_text"),
    fields: [{ name: "file_id", label: t("file"), accept: ".json,application/json" }],
    submit: t("import"),
  },
  done: ({ added = "", known = "", unplaced = "" }) => {
    const counts = t("imported", { added, known });
    report(unplaced ? `${counts} ${t("unplaced", { unplaced })}` : counts);
    return counts;
  },
});

export const exampleRuns = (id: string): Request => ({
  command: { type: "example_runs", appliance: id },
  form: { title: t("examples"), text: t("examples_text"), submit: t("download") },
  done: save,
});
