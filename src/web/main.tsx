import { render } from "preact";
import { App } from "./app.tsx";
import { enter } from "./link/client.ts";
import { stayConnected } from "./link/news.ts";
import { listenForKeys } from "./shell/commands.ts";
import { ignoreEchoes } from "./shell/one-press.ts";

await enter();
stayConnected();
ignoreEchoes();
listenForKeys();
render(<App />, document.body);
