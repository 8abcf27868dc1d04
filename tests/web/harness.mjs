// Starts our programs and Chromium, and drives Chromium's tabs over the DevTools protocol.
import { spawn } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import { setTimeout as sleep } from "node:timers/promises";

export { sleep };
export const build = process.argv[2];
export const scratch = fs.mkdtempSync(`${os.tmpdir()}/tickwarp-web-`);
const PATIENCE_MS = 30_000;

if (Object.keys(os.networkInterfaces()).some((name) => name !== "lo"))
  throw new Error("Start this with tests/web/run, which keeps the browser off the network.");

const children = [];
process.on("exit", () => {
  children.forEach((child) => child.kill("SIGKILL"));
  spawn("sh", ["-c", 'sleep 1; rm -rf "$0"', scratch], { detached: true, stdio: "ignore" });
});
process.on("SIGINT", () => process.exit(130));

export function start(program, args, stdio) {
  const env = { PATH: process.env.PATH, HOME: scratch };
  children.push(spawn("setpriv", ["--pdeathsig", "KILL", program, ...args], { env, stdio }));
  return children.at(-1);
}

// Returns the first value of `probe` that is truthy.
export async function until(what, probe) {
  for (const end = Date.now() + PATIENCE_MS; Date.now() < end; await sleep(20)) {
    const found = await probe();
    if (found) return found;
  }
  throw new Error(`Timed out waiting for ${what}`);
}

// Something with an event log, in `events`, and a console.
class Program {
  all(event, fields = {}) {
    const fits = (one) => Object.entries({ event, ...fields }).every(([key, value]) => one[key] === value);
    return this.events.filter(fits);
  }

  nth(index, event, fields) {
    return until(`${event} ${JSON.stringify(fields ?? {})}`, () => this.all(event, fields)[index]);
  }

  // The first such event that comes after `action` has begun.
  async after(action, event, fields) {
    const count = this.all(event, fields).length;
    await action();
    return this.nth(count, event, fields);
  }

  status() {
    return this.after(() => this.type("status"), "status");
  }
}

export class Native extends Program {
  constructor(program, ...args) {
    super();
    this.log = `${scratch}/${children.length}.events`;
    this.child = start(`${build}/bin/${program}`, [...args, "--events", this.log], ["pipe", "ignore", "inherit"]);
  }

  get events() {
    const text = fs.existsSync(this.log) ? fs.readFileSync(this.log, "utf8") : "";
    return text.split("\n").slice(0, -1).map((line) => JSON.parse(line));
  }

  type(line) {
    this.child.stdin.write(`${line}\n`);
  }
}

export class Browser {
  calls = new Map();
  tabs = new Map();
  count = 0;

  constructor(...flags) {
    const quiet = "disable-quic no-first-run disable-background-networking disable-component-update disable-sync";
    const args = `headless disable-gpu remote-debugging-pipe user-data-dir=${scratch}/profile${children.length} ${quiet}`;
    if (process.getuid() === 0) flags.push("--no-sandbox"); // Chromium refuses root otherwise.
    const stdio = ["ignore", "ignore", "ignore", "pipe", "pipe"];
    this.child = start("chromium", [...args.split(" ").map((flag) => `--${flag}`), ...flags], stdio);
    let unread = "";
    this.child.stdio[4].setEncoding("utf8").on("data", (text) => {
      const messages = (unread + text).split("\0");
      unread = messages.pop();
      for (const { id, result, error, method, params, sessionId } of messages.map((one) => JSON.parse(one)))
        if (id) this.calls.get(id)(result, error);
        else this.tabs.get(sessionId)?.hear(method, params);
    });
  }

  call(method, params, sessionId) {
    const id = ++this.count;
    this.child.stdio[3].write(`${JSON.stringify({ id, method, params, sessionId })}\0`);
    return new Promise((resolve, reject) => {
      const timer = setTimeout(() => reject(new Error(`${method} got no answer`)), PATIENCE_MS);
      this.calls.set(id, (result, error) => {
        clearTimeout(timer);
        error ? reject(new Error(`${method}: ${error.message}`)) : resolve(result);
      });
    });
  }

  // The new tab hides the others.
  async open(url, width = 1280, height = 720) {
    const { targetId } = await this.call("Target.createTarget", { url: "about:blank" });
    const { sessionId } = await this.call("Target.attachToTarget", { targetId, flatten: true });
    const tab = new Tab(this, sessionId);
    this.tabs.set(sessionId, tab);
    for (const domain of ["Runtime", "Page", "Log"]) await tab.call(`${domain}.enable`);
    await tab.resize(width, height, 1);
    await tab.call("Runtime.addBinding", { name: "report" });
    const source = `addEventListener("tickwarp", (event) => report(JSON.stringify(event.detail)));
        AudioContext = class extends AudioContext { constructor() { super(); window.sound = this; } };`;
    await tab.call("Page.addScriptToEvaluateOnNewDocument", { source });
    tab.openedAt = Date.now() / 1000;
    if (url) await tab.call("Page.navigate", { url });
    return tab;
  }
}

class Tab extends Program {
  events = [];
  lines = [];
  faults = []; // Exceptions, and violations of the content security policy.

  constructor(browser, sessionId) {
    super();
    this.call = (method, params) => browser.call(method, params, sessionId);
  }

  hear(method, params) {
    if (method === "Runtime.bindingCalled") this.events.push(JSON.parse(params.payload));
    if (method === "Runtime.consoleAPICalled") this.lines.push(params.args.map((one) => one.value).join(" "));
    if (method === "Runtime.exceptionThrown") this.faults.push(params.exceptionDetails.exception?.description);
    if (method === "Log.entryAdded" && params.entry.source === "security") this.faults.push(params.entry.text);
  }

  async evaluate(expression) {
    const answer = await this.call("Runtime.evaluate", { expression, awaitPromise: true, returnByValue: true });
    if (answer.exceptionDetails) throw new Error(answer.result.description);
    return answer.result.value;
  }

  type(line) {
    return this.evaluate(`tickwarp(${JSON.stringify(line)})`);
  }

  resize(width, height, deviceScaleFactor) {
    return this.call("Emulation.setDeviceMetricsOverride", { width, height, deviceScaleFactor, mobile: false });
  }

  // `key` is a character, or a name such as Enter or F5.
  key(type, key, modifiers = 0) {
    const named = { Enter: 13, Escape: 27, Tab: 9, F5: 116, ArrowDown: 40 }[key];
    const text = key === "Enter" ? "\r" : named || modifiers ? undefined : key;
    const windowsVirtualKeyCode = named ?? (/[a-z\d ]/i.test(key) ? key.toUpperCase().charCodeAt(0) : 0);
    const code = named ? key : /[a-z]/i.test(key) ? `Key${key.toUpperCase()}` : "";
    return this.call("Input.dispatchKeyEvent", { type, key, code, text, modifiers, windowsVirtualKeyCode });
  }

  async press(...keys) {
    for (const key of keys) for (const type of ["keyDown", "keyUp"]) await this.key(type, key);
  }

  frames(count) {
    return this.evaluate(`(async () => { for (let i = 0; i < ${count}; i++) await new Promise(requestAnimationFrame); })()`);
  }

  show() {
    return this.call("Page.bringToFront");
  }

  async screenshot(path) {
    const { data } = await this.call("Page.captureScreenshot");
    fs.writeFileSync(path, data, "base64");
  }
}

export async function startServer(...args) {
  const server = new Native("tickwarp-server", ...args, "--fresh", "--bind", "127.0.0.1", "--port", "0", "--web", "0");
  server.link = (await server.nth(0, "web")).link;
  server.address = `127.0.0.1:${(await server.nth(0, "listening")).port}`;
  return server;
}
