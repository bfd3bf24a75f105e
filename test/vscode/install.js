// Installs what the stories and the benchmark need from the network, before they are cut off from it.
import { execFileSync } from "node:child_process";
import { existsSync } from "node:fs";
import { chromiumPath, installTools, onPath } from "../../scripts/test-programs.js";
import { CODE_SERVER, ENTRY } from "./code-server.js";

installTools();
chromiumPath();
if (!existsSync(ENTRY)) {
  const conda = ["micromamba", "mamba", "conda"].map(onPath).find(Boolean);
  if (!conda) throw new Error("VS Code comes from conda-forge for these tests: install micromamba.");
  const from = ["--override-channels", "--channel", "conda-forge"];
  execFileSync(conda, ["create", "--yes", "--quiet", "--prefix", CODE_SERVER, ...from, "code-server=4.114"], {
    stdio: "inherit",
  });
}
