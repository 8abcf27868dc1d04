// Starts the client, and connects it to the page. The build joins the scripts of this folder to
// Emscripten's output, which defines createClient(), with this one last.

const element = (id) => document.getElementById(id);

function showMessage(text) {
  console.warn(text);
  element("message").textContent = text;
  element("progress").hidden = true;
  element("cover").hidden = false;
}

function askName() {
  const form = element("ask");
  form.hidden = false;
  element("name").focus();
  return new Promise((resolve) => {
    form.onsubmit = (event) => {
      event.preventDefault();
      form.hidden = true;
      resolve(element("name").value.trim());
    };
  });
}

// An emulated GPU is much slower than SDL's software renderer.
function hasGpu() {
  const gl = document.createElement("canvas").getContext("webgl", { failIfMajorPerformanceCaveat: true });
  const names = gl?.getExtension("WEBGL_debug_renderer_info");
  const name = names ? gl.getParameter(names.UNMASKED_RENDERER_WEBGL) : "";
  return Boolean(gl) && !/SwiftShader|llvmpipe|softpipe|Basic Render/.test(name);
}

// SDL takes every key that reaches it. This listener comes first, and hides from it the function
// keys, the combinations with Ctrl, Alt or Meta, and zooming with the wheel. A letter that is typed
// with AltGr or Option still reaches SDL, as a keypress event.
function leaveShortcutsToBrowser() {
  const hide = (event) => {
    const combined = event.ctrlKey || event.altKey || event.metaKey;
    if (combined || /^F\d+$/.test(event.key)) event.stopImmediatePropagation();
  };
  for (const type of ["keydown", "wheel"]) addEventListener(type, hide, true);
}

// Each line of the event log becomes a "tickwarp" event on the window.
function openEventLog(FS) {
  let line = [];
  FS.createDevice("/dev", "events", null, (byte) => {
    if (byte !== 10) return line.push(byte);
    const detail = JSON.parse(new TextDecoder().decode(new Uint8Array(line)));
    line = [];
    dispatchEvent(new CustomEvent("tickwarp", { detail }));
  });
}

async function loadClient() {
  const [wasmBinary, archive] = await download(["client.wasm", "content.tar"], (share) => {
    element("progress").value = share;
  });
  const [client, files] = await Promise.all([
    createClient({ wasmBinary, canvas: element("canvas"), text: new TextCanvas() }),
    unpackContent(archive),
  ]);
  const { FS } = client;
  // The client finds its content from its own path, in ../share/tickwarp.
  FS.mkdir("/bin");
  FS.symlink("/bin/tickwarp", "/proc/self/exe");
  for (const [name, bytes] of files) {
    const path = `/share/tickwarp/${name}`;
    FS.mkdirTree(path.slice(0, path.lastIndexOf("/")));
    FS.writeFile(path, bytes, { canOwn: true });
  }
  openEventLog(FS);
  const saveCache = await openCache(FS);
  let timer;
  addEventListener("tickwarp", ({ detail }) => {
    if (detail.event !== "download") return;
    clearTimeout(timer);
    timer = setTimeout(saveCache, 250);
  });
  return client;
}

function run(client) {
  const passText = (name, text) => client.ccall(name, null, ["string"], [text.slice(0, 1000)]);
  const frame = () => {
    if (client._web_frame()) requestAnimationFrame(frame);
    else showMessage("You have left. Reload the page to join again.");
  };
  requestAnimationFrame(frame);
  document.addEventListener("visibilitychange", () => client._web_set_hidden(document.hidden));
  document.addEventListener("paste", (event) => passText("web_paste", event.clipboardData.getData("text")));
  element("canvas").addEventListener("contextmenu", (event) => event.preventDefault());
  element("canvas").addEventListener("webglcontextlost", () => location.reload());
  // A page that the Back button restores may have lost its player to another tab.
  addEventListener("pageshow", (event) => event.persisted && location.reload());
  window.tickwarp = (line) => passText("web_command", line);
  element("cover").hidden = true;
}

async function main() {
  const options = new URLSearchParams(location.search);
  const passwords = [...options.keys()].filter((key) => key.toLowerCase() === "password");
  if (passwords.length > 0) {
    // Links end up in histories and logs. The client asks for the password if there is one.
    passwords.forEach((key) => options.delete(key));
    history.replaceState(null, "", `?${options}`);
    console.warn("A password in the link is not used.");
  }
  const given = options.get("name");
  const loading = loadClient();
  await Player.freeAbandoned();
  const player = Player.choose(given);
  const identity = player.hold();
  const known = given || player.name || stored[`${STORED}setting.client.name`];
  const [client, name] = await Promise.all([loading, known || askName()]);

  client.FS.writeFile("/identity.key", identity);
  client.keepSetting = (setting, value) => player.keepSetting(setting, value);
  client.sockets = new Sockets((kind, link, bytes) =>
    client.ccall("web_receive", null, ["number", "number", "array", "number"], [kind, link, bytes, bytes.length]),
  );
  leaveShortcutsToBrowser();
  const server = `${location.hostname}:${location.port || (location.protocol === "https:" ? 443 : 80)}`;
  const types = ["string", "string", "string", "boolean"];
  const problem = client.ccall("web_start", "string", types, [server, storedSettings(), name, hasGpu()]);
  if (problem) throw new Error(problem);
  player.keepSetting("client.name", name);
  run(client);
}

addEventListener("error", (event) => showMessage(`Tickwarp has stopped: ${event.message}`));
main().catch((error) => showMessage(`Tickwarp cannot start: ${error.message}`));
