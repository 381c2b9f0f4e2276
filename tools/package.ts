// Writes the npm package to pkg/. Its elements come from the site, so dist/ is built first.
import { execFileSync } from "node:child_process";
import { copyFileSync, cpSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { build } from "esbuild";
import { glue } from "../www/build/glue.ts";
import { siteFiles } from "./site-files.ts";

const SOURCE = "www/src/package";
const TARGET = process.env.CARGO_TARGET_DIR ?? "target";
const SCRATCH = join(TARGET, "package-build");

function run(program: string, ...words: string[]) {
  execFileSync(program, words, { stdio: "inherit" });
}

// The site is compiled for size. For the package, the crates in which its functions spend their time are compiled again
// for speed, and so is the program that links them. A profile of its own would compile all the libraries twice.
const OWN_CRATES = ["base", "expr", "world", "script", "sql", "tsql", "document", "engine", "xml", "layout", "package"];
const FAST_CRATES = [...OWN_CRATES.map((name) => `precedent-${name}`), "chrono", "jsonc-parser", "regex-lite"];

const module = resolve(SCRATCH, "package_bg.wasm");
run(
  "cargo",
  "build",
  "-q",
  "--locked",
  "--profile=web",
  ...FAST_CRATES.map((name) => `--config=profile.web.package.${name}.opt-level=3`),
  "--target=wasm32-unknown-unknown",
  "--package=precedent-package",
  // With the workers' crate chosen too, the libraries keep the features with which they were compiled for the site.
  "--package=precedent-wasm",
  "--bin=package",
);
run(
  "wasm-bindgen",
  "--target=web",
  `--out-dir=${SCRATCH}`,
  "--out-name=package",
  "--no-typescript",
  join(TARGET, "wasm32-unknown-unknown/web/package.wasm"),
);
// The names of the functions take more than a megabyte.
run("wasm-opt", "--strip-debug", module, "-o", module);

rmSync("pkg", { recursive: true, force: true });
await build({
  entryPoints: [`${SOURCE}/index.ts`, `${SOURCE}/element.ts`],
  plugins: [glue(SCRATCH), siteFiles("dist")],
  alias: { "package.wasm": module },
  loader: { ".wasm": "binary" },
  // Other bundlers would look for the files that wasm-bindgen and SQLite name, and never fetch here.
  define: { "import.meta.url": '"file:///"' },
  bundle: true,
  splitting: true,
  minify: true,
  format: "esm",
  target: "es2022",
  outdir: "pkg",
  chunkNames: "parts/[name]-[hash]",
  // wasm-bindgen lists a script once for each function imported from it.
  logOverride: { "duplicate-object-key": "silent" },
});

const types = join(SCRATCH, "types");
run("npx", "tsc", "--project", SOURCE, "--outDir", types);
for (const path of ["package", "embed/element.d.ts"]) {
  cpSync(join(types, path), join("pkg/types", path), { recursive: true });
}
// TypeScript looks beside a script that is imported by its path.
writeFileSync("pkg/index.d.ts", 'export * from "./types/package/index.js";\n');
copyFileSync(`${SOURCE}/README.md`, "pkg/README.md");
copyFileSync("LICENSE", "pkg/LICENSE");
copyFileSync("NOTICE", "pkg/NOTICE");
copyFileSync(new URL("LICENSE.md", import.meta.resolve("@sqlite.org/sqlite-wasm")), "pkg/LICENSE-sqlite-wasm.md");
const manifest = {
  name: "precedent-ssis",
  version: /^version = "(.*)"$/m.exec(readFileSync("Cargo.toml", "utf8"))?.[1],
  description: "Simulates the control flow of SSIS packages, and shows it in your own page",
  license: "MIT",
  type: "module",
  sideEffects: ["./element.js"],
  types: "./index.d.ts",
  exports: {
    ".": { types: "./index.d.ts", default: "./index.js" },
    "./element": { types: "./types/package/element.d.ts", default: "./element.js" },
  },
  engines: { node: ">=22" },
};
writeFileSync("pkg/package.json", `${JSON.stringify(manifest, null, 2)}\n`);
