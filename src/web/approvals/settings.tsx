import type { VNode } from "preact";
import type { Settings } from "../../engine/settings/settings.ts";
import { plural } from "../../text.ts";
import { Fact, Switch } from "../parts/fields.tsx";

const MODES = [
  ["", "Leave it to the agent"],
  ["ask", "Ask every time"],
  ["auto", "Auto: ask unless it only reads"],
  ["run-everything", "Run everything"],
];
const HOLDS = [30, 60, 120, 300, 900, 3600];

export function ApprovalSettings({
  settings: { mode, protectDestructiveGit, requireEditApproval, holdSeconds, allow, ask, deny, files },
  set,
}: {
  settings: Settings["approvals"];
  set: (key: string, value: unknown) => void;
}): VNode {
  const rules = allow.length + ask.length + deny.length;
  return (
    <>
      <Fact
        label="Commands"
        hint="In every mode, wiping a home folder or a disk is blocked, and writing a sensitive file asks."
      >
        <select
          aria-label="Commands"
          value={mode ?? ""}
          onChange={({ currentTarget }) => set("approvals.mode", currentTarget.value || undefined)}
        >
          {MODES.map(([value, text]) => (
            <option value={value}>{text}</option>
          ))}
        </select>
      </Fact>
      <Switch
        label="Protect destructive git"
        hint="Reset, clean, force-push and the like ask, in every mode."
        value={protectDestructiveGit}
        onChange={(value) => set("approvals.protectDestructiveGit", value)}
      />
      <Switch
        label="Require edit approval"
        hint="Each write waits for you first. An approved one is still pending review."
        value={requireEditApproval}
        onChange={(value) => set("approvals.requireEditApproval", value)}
      />
      <Fact
        label="An attached agent waits"
        hint="Then the call is denied, and approving it lets a retry through."
      >
        <select
          aria-label="An attached agent waits"
          value={holdSeconds}
          onChange={({ currentTarget }) => set("approvals.holdSeconds", Number(currentTarget.value))}
        >
          {[...new Set([...HOLDS, holdSeconds])].map((seconds) => (
            <option value={seconds}>
              {seconds % 60 ? plural(seconds, "second") : plural(seconds / 60, "minute")}
            </option>
          ))}
        </select>
      </Fact>
      <Fact
        label="Your rules"
        hint={`${plural(rules, "command rule")}, ${plural(Object.keys(files).length, "file rule")}`}
      >
        <code>keepundo config</code>
      </Fact>
    </>
  );
}
