// What lasts between visits: players and settings in localStorage, and maps in IndexedDB.

// Where the browser forbids storage, everything lasts until the page is closed.
function openStorage(name) {
  try {
    return window[name] ?? {};
  } catch {
    return {};
  }
}

// Each entry's key is this prefix, whose number is the format's version, and then one of:
// setting.NAME, key.N (the text of an identity file), name.N, and open.N (a tab is player N).
const STORED = "tickwarp.1.";
const stored = openStorage("localStorage");
const storedByTab = openStorage("sessionStorage");

function storedSettings() {
  const prefix = `${STORED}setting.`;
  const keys = Object.keys(stored).filter((key) => key.startsWith(prefix));
  return keys.map((key) => `${key.slice(prefix.length)}=${stored[key]}\n`).join("");
}

// One of the browser's identities. A tab holds it while it is open, so two tabs are two players.
class Player {
  static CHANNEL = new BroadcastChannel(`${STORED}tabs`);
  static ANSWER_MAX_MS = 1000;

  // A tab that crashes leaves its player marked as open. So the other tabs are asked which players
  // they hold, and the marks of the rest are removed.
  static async freeAbandoned() {
    const marks = new Set(Object.keys(stored).filter((key) => key.startsWith(`${STORED}open.`)));
    if (marks.size === 0) return;
    await new Promise((done) => {
      Player.CHANNEL.onmessage = ({ data }) => marks.delete(data) && marks.size === 0 && done();
      Player.CHANNEL.postMessage("ask");
      setTimeout(done, Player.ANSWER_MAX_MS);
    });
    for (const mark of marks) delete stored[mark];
  }

  constructor(number) {
    this.number = number;
  }

  entry(kind) {
    return `${STORED}${kind}.${this.number}`;
  }

  get name() {
    return stored[this.entry("name")];
  }

  // The player that this tab was before a reload; or else a free one of that name, if a name is
  // given; or else a new one. A duplicated tab inherits its original's number, but finds it held.
  static choose(name) {
    const before = storedByTab[`${STORED}player`];
    const reloaded = performance.getEntriesByType("navigation")[0]?.type === "reload";
    const isFree = (player) => !stored[player.entry("open")];
    const fits = (player) => !name || player.name === name;
    const own = new Player(before);
    if (before && (reloaded || document.wasDiscarded || (isFree(own) && fits(own)))) return own;
    for (let number = 1; ; number++) {
      const player = new Player(number);
      if (isFree(player) && (!player.name || fits(player))) return player;
    }
  }

  // Returns the text of the player's identity file.
  hold() {
    storedByTab[`${STORED}player`] = this.number;
    stored[this.entry("open")] = "yes";
    addEventListener("pagehide", () => delete stored[this.entry("open")]);
    Player.CHANNEL.onmessage = ({ data }) => data === "ask" && Player.CHANNEL.postMessage(this.entry("open"));
    const seed = String.fromCharCode(...crypto.getRandomValues(new Uint8Array(32)));
    return (stored[this.entry("key")] ??= `tickwarp-key-1 ${btoa(seed)}\n`);
  }

  keepSetting(name, value) {
    stored[`${STORED}setting.${name}`] = value;
    if (name === "client.name") stored[this.entry("name")] = value;
  }
}

// Reads the cache folder from IndexedDB, and returns a function that writes it back.
async function openCache(FS) {
  FS.mkdir("/cache");
  FS.mount(FS.filesystems.IDBFS, {}, "/cache");
  const sync = (reading) =>
    new Promise((done, fail) => FS.syncfs(reading, (error) => (error ? fail(error) : done()))).catch(
      (error) => console.warn("Downloaded maps will not be kept:", error),
    );
  let last = sync(true);
  await last;
  return () => (last = last.then(() => sync(false)));
}
