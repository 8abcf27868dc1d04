// One visit to a match, step by step. Screenshots go to BUILD/web/screenshots.
import assert from "node:assert/strict";
import fs from "node:fs";
import { Browser, Native, build, scratch, sleep, startServer, until } from "./harness.mjs";

const pictures = `${build}/web/screenshots`;
fs.mkdirSync(pictures, { recursive: true });
const server = await startServer("foundry", "--set", "server.countdown=0");
const native = new Native("tickwarp", server.address, "--headless", "--name", "Nat");
const browser = new Browser("--host-resolver-rules=MAP other.test 127.0.0.1");
const ann = await browser.open(`${server.link}?name=Ann`);
let seat;

async function step(name, body) {
  try {
    await body();
    for (const tab of browser.tabs.values()) assert.deepEqual([...tab.faults, ...tab.all("desync")], []);
    console.log(`ok: ${name}`);
  } catch (error) {
    for (const tab of browser.tabs.values()) console.log([...tab.lines, ...tab.faults, "--"].join("\n"));
    console.log(`FAILED: ${name}\n${error.stack}`);
    process.exit(1);
  }
}

const onServer = async (name) => (await server.status()).players.find((player) => player.name === name);

// Waits for a new checkpoint, and compares all that the client has with the server's.
async function assertInStep(client) {
  await client.after(() => {}, "checkpoint");
  for (const { tick, hash } of client.all("checkpoint"))
    assert.equal(hash, (await server.nth(0, "checkpoint", { tick })).hash);
}

await step("the download is under 2 MB", async () => {
  const site = `${build}/web/site`;
  const sizes = fs.readdirSync(site).filter((name) => name.endsWith(".gz")).map((name) => fs.statSync(`${site}/${name}`).size);
  assert(sizes.length > 0 && sizes.reduce((sum, size) => sum + size) < 2e6);
});

await step("a link with a name joins, beside a native player, with equal hashes", async () => {
  seat = (await ann.nth(0, "joined")).player;
  assert.equal((await onServer("Ann")).player, seat);
  await assertInStep(ann);
  await assertInStep(native);
  await ann.screenshot(`${pictures}/playing.png`);
});

await step("keys move the player", async () => {
  const before = await onServer("Ann");
  await ann.key("keyDown", "d");
  await until("a move to the right", async () => (await onServer("Ann")).x > before.x);
  await ann.key("keyUp", "d");
});

await step("chat is typed, and stays text", async () => {
  await ann.press("t");
  await ann.frames(3);
  await ann.press(..."<b>hi</b>", "Enter");
  assert.equal((await ann.nth(0, "chat", { name: "Ann" })).text, "<b>hi</b>");
  assert.equal(await ann.evaluate("document.querySelectorAll('b').length"), 0);
});

await step("chat takes letters beyond ASCII, also those that need AltGr or Option", async () => {
  const typeKey = async (key, code, windowsVirtualKeyCode, modifiers) => {
    for (const type of ["keyDown", "keyUp"])
      await ann.call("Input.dispatchKeyEvent", { type, key, code, text: key, windowsVirtualKeyCode, modifiers });
  };
  await ann.press("t");
  await ann.frames(3);
  await typeKey("é", "Digit2", 50, 0);
  await typeKey("ж", "Semicolon", 186, 0);
  await typeKey("€", "KeyE", 69, 3); // Windows reports AltGr as Ctrl and Alt.
  assert.equal((await ann.after(() => ann.press("Enter"), "chat", { name: "Ann" })).text, "éж€");
});

await step("a setting that can have no effect in a browser is refused", async () => {
  await ann.type("set window.full_screen on");
  await until("the refusal", () => ann.lines.some((line) => /window.full_screen: it needs the native client/.test(line)));
});

await step("the browser keeps its shortcuts", async () => {
  const isTaken = (key) => ann.evaluate(`!document.body.dispatchEvent(new KeyboardEvent("keydown",
      { bubbles: true, cancelable: true, ...${JSON.stringify(key)} }))`);
  assert(!(await isTaken({ key: "F5", code: "F5", keyCode: 116 })));
  assert(!(await isTaken({ key: "l", code: "KeyL", keyCode: 76, ctrlKey: true })));
  assert(await isTaken({ key: "Tab", code: "Tab", keyCode: 9 }));
  await ann.key("keyUp", "Tab");
});

await step("the canvas fills the window at the screen's density", async () => {
  await ann.resize(500, 300, 2);
  await until("the new size", async () => (await ann.evaluate("canvas.width + 'x' + canvas.height")) === "1000x600");
  await ann.resize(1280, 720, 1);
});

await step("a hidden tab stalls, and fast-forwards on its own connection", async () => {
  const joins = ann.all("joined").length;
  await browser.open();
  await server.nth(0, "player", { name: "Ann", change: "away" });
  await sleep(3000);
  const catchUp = await ann.after(() => ann.show(), "catch_up");
  assert(catchUp.behind_ticks >= 180 && catchUp.frames_drawn > 0);
  assert.equal(catchUp.method, "fast-forward");
  assert.equal(ann.all("joined").length, joins);
  await ann.frames(10);
  await ann.screenshot(`${pictures}/caught-up.png`);
  await assertInStep(ann);
});

await step("a frozen tab reconnects to the same seat", async () => {
  const blank = await browser.open();
  await ann.call("Page.setWebLifecycleState", { state: "frozen" });
  await sleep(2000);
  const thaw = async () => {
    await ann.call("Page.setWebLifecycleState", { state: "active" });
    await blank.show();
    await ann.show();
  };
  const joined = await ann.after(thaw, "joined");
  assert.deepEqual([joined.player, joined.resumed], [seat, true]);
  await assertInStep(ann);
});

await step("a reload is the same player, with the same settings and no download", async () => {
  await ann.type("keep client.catch_up=skip");
  await ann.frames(3);
  const [downloads, { key }] = [ann.all("download").length, await onServer("Ann")];
  assert.equal((await ann.after(() => ann.call("Page.reload"), "joined")).player, seat);
  assert.equal((await onServer("Ann")).key, key);
  assert(downloads > 0 && ann.all("download").length === downloads);
  assert.equal((await ann.after(() => ann.type("stall 2s"), "catch_up", { method: "skip" })).method, "skip");
});

await step("a seamless map change keeps the player in step", async () => {
  const change = await ann.after(() => server.type("seamlesstravel glacier"), "map", { how: "seamless" });
  assert.equal(change.map, "glacier");
  await assertInStep(ann);
  await assertInStep(native);
});

await step("being sent to another server says that it needs the native client", async () => {
  const failure = await ann.after(() => server.type("clienttravel Ann 127.0.0.1:1"), "failed");
  assert.match(failure.reason, /needs the native client/);
  await assertInStep(ann);
});

await step("the menu leaves the match and joins it again", async () => {
  await ann.press("Escape");
  await ann.frames(3);
  await ann.screenshot(`${pictures}/menu.png`);
  await server.after(() => ann.type("disconnect"), "player", { name: "Ann", change: "left" });
  await ann.frames(3);
  await ann.screenshot(`${pictures}/left.png`);
  seat = (await ann.after(() => ann.press("Enter"), "joined")).player;
});

await step("sound is on after a click", async () => {
  for (const type of ["mousePressed", "mouseReleased"])
    await ann.call("Input.dispatchMouseEvent", { type, x: 600, y: 300, button: "left", clickCount: 1 });
  await until("sound", () => ann.evaluate("sound.state === 'running'"));
});

await step("a second tab is a second player", async () => {
  const second = await browser.open(server.link);
  assert.notEqual((await second.nth(0, "joined")).player, seat);
  await second.call("Page.close");
});

await step("a page of another origin cannot open the socket", async () => {
  const tab = await browser.open(server.link.replace("127.0.0.1", "other.test"));
  await until("the refusal", async () => /web_names/.test(await tab.evaluate("document.body?.textContent")));
  await tab.call("Page.setBypassCSP", { enabled: true });
  const dial = async (origin) => {
    await tab.call("Page.navigate", { url: `${origin}licences.txt` });
    return tab.evaluate(`new Promise((done) => Object.assign(new WebSocket("${server.link.replace("http", "ws")}socket"),
        { onopen: () => done("open"), onclose: () => done("closed") }))`);
  };
  assert.equal(await dial(server.link.replace("127.0.0.1", "localhost")), "closed");
  assert.equal(await dial(server.link), "open");
});

await step("a newcomer is asked for a name once, and for the password, which a link cannot give", async () => {
  fs.writeFileSync(`${scratch}/password`, "sesame\n", { mode: 0o600 });
  const locked = await startServer("foundry", "--password-file", `${scratch}/password`);
  const tab = await browser.open(`${locked.link}?password=sesame`);
  await until("the question", () => tab.evaluate("document.activeElement?.id === 'name'"));
  await tab.screenshot(`${pictures}/name.png`);
  await tab.after(() => tab.press(..."bob", "Enter"), "failed");
  assert.equal(await tab.evaluate("location.search"), "");
  await tab.after(() => tab.call("Page.reload"), "failed");
  await tab.frames(5);
  await tab.screenshot(`${pictures}/password.png`);
  await tab.after(() => tab.press(..."sesame", "Enter"), "joined");
  await locked.nth(0, "player", { name: "bob", change: "joined" });
});

await step("what version 1 stored, even in a tab that crashed, gives the same player and settings", async () => {
  const stored = fs.readFileSync(new URL("../fixtures/browser-1.json", import.meta.url), "utf8");
  const other = await startServer("foundry");
  const tab = await browser.open(`${other.link}licences.txt`);
  await until("the origin", () => tab.evaluate("location.pathname === '/licences.txt'"));
  await tab.evaluate(`void Object.assign(localStorage, ${stored})`);
  await tab.after(() => tab.call("Page.navigate", { url: other.link }), "joined");
  const [{ name, key }] = (await other.status()).players;
  assert.deepEqual([name, key], ["Zoë", "11qYAYKxCrfVS/7TyWQHOg7hcvPapiMlrwIaaPcHURo="]);
  assert.equal((await tab.after(() => tab.type("stall 1s"), "catch_up")).method, "instant");
  assert.deepEqual(tab.lines.filter((line) => /stored setting/.test(line)), []);
});

process.exit(0);
