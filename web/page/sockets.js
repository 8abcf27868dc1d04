// The client's links, each a WebSocket. `receive(kind, link, bytes)` gets their events.
class Sockets {
  static CONNECTED = 0; // As NetEventKind in protocol/transport.h.
  static PACKET = 1;
  static CLOSED = 2;
  static OPENING_MAX_MS = 5000;
  static UNSENT_BYTES_MAX = 64 << 10;

  open = new Map(); // By link.
  dials = []; // The links that wait for a socket, the newest last.
  opening = false;

  constructor(receive) {
    this.receive = receive;
  }

  // The client dials again every 200 ms, but a browser opens its WebSockets one after another. So
  // one socket is opened at a time, and it goes to the newest link that still wants it.
  dial(link) {
    this.dials.push(link);
    if (this.opening) return;
    this.opening = true;
    const socket = new WebSocket(new URL("socket", location).href.replace(/^http/, "ws"));
    socket.binaryType = "arraybuffer";
    const timer = setTimeout(() => socket.close(), Sockets.OPENING_MAX_MS);
    socket.onclose = socket.onopen = (event) => {
      clearTimeout(timer);
      this.opening = false;
      socket.onclose = null;
      if (event.type === "open") this.adopt(socket, this.dials.pop());
    };
  }

  adopt(socket, link) {
    if (link === undefined) return socket.close();
    this.open.set(link, socket);
    socket.onmessage = (event) => this.receive(Sockets.PACKET, link, new Uint8Array(event.data));
    socket.onclose = () => this.open.delete(link) && this.receive(Sockets.CLOSED, link, []);
    this.receive(Sockets.CONNECTED, link, []);
  }

  close(link) {
    this.dials = this.dials.filter((other) => other !== link);
    this.open.get(link)?.close();
    this.open.delete(link);
  }

  // A packet that would only wait behind others is dropped, as a network would drop it.
  send(link, bytes) {
    const socket = this.open.get(link);
    if (socket?.readyState === WebSocket.OPEN && socket.bufferedAmount < Sockets.UNSENT_BYTES_MAX)
      socket.send(bytes);
  }
}
