// One run of the browser's figures, printed as JSON for tests/bench/bench_browser.c.
// HIDDEN_SECONDS=600 hides the tab for that long, in place of 5 s.
import { Browser, sleep, startServer } from "./harness.mjs";

const server = await startServer("foundry", "--bots", "7");
const browser = new Browser();
const figures = {};
const tab = await browser.open();
await sleep(2000); // For Chromium to finish starting.

const now = () => Date.now() / 1000;
async function secondsUntil(event, action) {
  const began = now();
  return (await tab.after(action, event)).time - began;
}

figures.cold_s = await secondsUntil("joined", () => tab.call("Page.navigate", { url: `${server.link}?name=Ann` }));
const pageBytes = await tab.evaluate("performance.getEntries().reduce((sum, one) => sum + (one.transferSize ?? 0), 0)");
figures.download_mb = tab.all("download").reduce((sum, one) => sum + one.bytes, pageBytes) / 1e6;
await sleep(2000);
figures.warm_s = await secondsUntil("joined", () => tab.call("Page.reload"));

await sleep(2000);
const began = now();
await tab.frames(300);
figures.fps = 300 / (now() - began);

await browser.open();
await sleep(1000 * (process.env.HIDDEN_SECONDS ?? 5));
figures.live_s = await secondsUntil("catch_up", () => tab.show());

console.log(JSON.stringify(figures));
process.exit(0);
