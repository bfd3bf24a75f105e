// Installs what the stories and the benchmark need from the network, before they are cut off from it.
import { existsSync } from "node:fs";
import { chromiumPath, installFromCondaForge, installTools } from "../../scripts/test-programs.js";
import { CODE_SERVER, ENTRY } from "./code-server.js";

installTools();
chromiumPath();
if (!existsSync(ENTRY)) installFromCondaForge("VS Code", "code-server=4.114", CODE_SERVER);
