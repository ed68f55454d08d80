// Builds the bundles that the integration serves. With --check, fails if a committed one differs.
import * as mdi from "@mdi/js";
import { build } from "esbuild";
import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { basename } from "node:path";

const INTEGRATION = "../custom_components/appliance_finder";
const LANGUAGES = ["en", "de"];

const read = (path) => readFileSync(path, "utf8");

/** Takes each kind's icon and names from the integration, so that they are written once. */
function kindTable() {
  const names = LANGUAGES.map((language) => [
    language,
    JSON.parse(read(`${INTEGRATION}/translations/${language}.json`)).selector.kind.options,
  ]);
  const { kinds } = JSON.parse(read(`${INTEGRATION}/models/kinds.json`));
  const rows = Object.keys(kinds)
    .sort()
    .map((kind) => {
      const icon = mdi[kinds[kind].icon.replace(/[:-](.)/g, (_, letter) => letter.toUpperCase())];
      if (!icon) throw new Error(`${kinds[kind].icon} is not an icon`);
      return [kind, { icon, ...Object.fromEntries(names.map(([key, it]) => [key, it[kind]])) }];
    });
  return JSON.stringify(Object.fromEntries(rows));
}

function licences(inputs) {
  const folders = inputs.map((path) => path.match(/^node_modules\/(@[^/]+\/)?[^/]+/)?.[0]);
  return [...new Set(folders.filter(Boolean))]
    .sort()
    .map((folder) => {
      const file = readdirSync(folder).find((name) => /^licen[cs]e/i.test(name));
      const text = read(`${folder}/${file}`).replaceAll("\r", "").trim();
      return `${folder.replace("node_modules/", "")}\n\n${text}\n`;
    })
    .join("\n----\n\n");
}

const { outputFiles, metafile } = await build({
  // Every page of Home Assistant loads the card, so it does without the panel's charts.
  entryPoints: { "appliance-finder": "src/main.ts", "appliance-finder-card": "src/card/main.ts" },
  outdir: ".",
  bundle: true,
  minify: true,
  format: "esm",
  target: "es2022",
  define: { KIND_TABLE: kindTable() },
  preserveSymlinks: true,
  metafile: true,
  write: false,
});

const outputs = {
  ...Object.fromEntries(outputFiles.map((it) => [basename(it.path), it.text])),
  "LICENSES.txt": licences(Object.keys(metafile.inputs)),
};
for (const [name, text] of Object.entries(outputs)) {
  const path = `${INTEGRATION}/frontend/${name}`;
  if (!process.argv.includes("--check")) {
    writeFileSync(path, text);
  } else if (!existsSync(path) || read(path) !== text) {
    console.error(`${name} does not match its source: run "npm run build" in frontend/.`);
    process.exitCode = 1;
  }
}
