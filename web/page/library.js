// The functions of web/browser.h that C calls. Emscripten links them in. They only convert their
// arguments, and the objects that page.js hands over do the work.
mergeInto(LibraryManager.library, {
  browser_now_ms: function () { return performance.now(); },
  browser_unix_ms: function () { return Date.now(); },
  browser_dial: function (link) { Module.sockets.dial(link); },
  browser_close: function (link) { Module.sockets.close(link); },
  browser_send: function (link, data, size) { Module.sockets.send(link, HEAPU8.slice(data, data + size)); },
  browser_keep_setting: function (name, value) { Module.keepSetting(UTF8ToString(name), UTF8ToString(value)); },
  browser_script_kind: function (code) { return Module.text.scriptKind(String.fromCodePoint(code)); },
  browser_draw_text: function (text, size, bold, sizePx, rightToLeft, box) {
    HEAP32.set(Module.text.draw(UTF8ToString(text, size), bold, sizePx, rightToLeft), box >> 2);
  },
  browser_read_text: function (pixels) { HEAPU8.set(Module.text.read(), pixels); },
});
