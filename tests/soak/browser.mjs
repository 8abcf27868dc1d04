#!/usr/bin/env node
// The browser client in Chromium, behind the interface of a native client: it takes console commands
// on standard input, writes the event log to a file, and exits with 0 on SIGTERM.
//
//   browser.mjs --events FILE LINK
import fs from "node:fs";
import readline from "node:readline";
import { parseArgs } from "node:util";
import { Browser, sleep } from "../web/harness.mjs";

const { values, positionals } = parseArgs({ options: { events: { type: "string" } }, allowPositionals: true });
process.on("SIGTERM", () => process.exit(0));
// The window is small, because Chromium draws it in software.
const tab = await new Browser().open(positionals[0], 480, 270);
readline.createInterface(process.stdin).on("line", (line) => tab.type(line));

while (tab.faults.length === 0) {
  for (const event of tab.events.splice(0)) fs.appendFileSync(values.events, `${JSON.stringify(event)}\n`);
  await sleep(100);
}
throw new Error(tab.faults.join("\n"));
