// node server/bundle.mjs FOLDER, from the project's root: writes the dashboard's files there.
import { copyFileSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { build } from "esbuild";

/** @param {string} folder a package's */
function notice(folder) {
  const { name, version } = JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
  const file = readdirSync(folder).find((each) => /^licen[cs]e/i.test(each));
  if (!file) throw new Error(`${name} is bundled, but has no licence file to ship with it`);
  return `${name} ${version}\n\n${readFileSync(join(folder, file), "utf8").trim()}\n`;
}

/** @param {import("esbuild").Metafile} metafile */
function bundledPackages({ outputs }) {
  const inputs = Object.values(outputs).flatMap((output) => Object.keys(output.inputs));
  return [...new Set(inputs.flatMap((path) => path.match(/^.*node_modules\/(?:@[^/]+\/)?[^/]+/) ?? []))].sort();
}

const folder = process.argv[2];
const { metafile } = await build({
  entryPoints: ["server/dashboard/main.tsx"],
  outdir: folder,
  bundle: true,
  minify: true,
  metafile: true,
  format: "esm",
  target: "es2022",
  charset: "utf8",
  loader: { ".csv": "text", ".svg": "dataurl" },
  banner: { js: "/*! The licences of the libraries in this file are in licenses.txt, beside it. */" },
  logLevel: "warning",
});
copyFileSync("server/dashboard/index.html", join(folder, "index.html"));
writeFileSync(join(folder, "licenses.txt"), bundledPackages(metafile).map(notice).join(`\n${"-".repeat(80)}\n\n`));
