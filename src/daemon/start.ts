import { startSpareWorker } from "./spare-worker.ts";

// Loading the code is most of the time that the daemon takes to start, and a workspace's thread takes as long again.
// So the two load side by side.
startSpareWorker();
void import("./main.ts");
