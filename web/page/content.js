// Downloads the client's code and content.

// `onProgress` gets the share of all bytes that has arrived.
async function download(names, onProgress) {
  const responses = await Promise.all(names.map((name) => fetch(name)));
  let total = 0;
  let arrived = 0;
  const read = async (response) => {
    if (!response.ok) throw new Error(`${response.url} answered ${response.status}`);
    total += Number(response.headers.get("X-Decoded-Length"));
    const parts = [];
    for (let reader = response.body.getReader(), part; !(part = await reader.read()).done; ) {
      parts.push(part.value);
      onProgress((arrived += part.value.length) / total);
    }
    return new Uint8Array(await new Blob(parts).arrayBuffer());
  };
  return Promise.all(responses.map(read));
}

// Yields [path, bytes] for each file of a tar archive.
function* untar(archive) {
  const field = (at, size) => new TextDecoder().decode(archive.subarray(at, at + size)).split("\0")[0];
  for (let at = 0; archive[at]; ) {
    const size = parseInt(field(at + 124, 12), 8);
    if (size > 0) yield [field(at, 100), archive.subarray(at + 512, at + 512 + size)];
    at += 512 + Math.ceil(size / 512) * 512;
  }
}

// Pictures travel as WebP, which is a fraction of PNG's size, and the browser decodes them. The
// result is an uncompressed TGA file, which stb_image recognises whatever the file is called.
async function decodePicture(webp) {
  const picture = await createImageBitmap(new Blob([webp]));
  const { width, height } = picture;
  const canvas = Object.assign(document.createElement("canvas"), { width, height });
  const context = canvas.getContext("2d", { willReadFrequently: true });
  context.drawImage(picture, 0, 0);
  const rgba = context.getImageData(0, 0, width, height).data;
  const file = new Uint8Array(18 + rgba.length);
  file.set([0, 0, 2, 0, 0, 0, 0, 0, 0, 0, 0, 0, width, width >> 8, height, height >> 8, 32, 0x28]);
  file.set(rgba, 18);
  for (let at = 0; at < rgba.length; at += 4) {
    file[18 + at] = rgba[at + 2];
    file[20 + at] = rgba[at];
  }
  return file;
}

// Installs the fonts, and returns the other files as [path, bytes].
async function unpackContent(archive) {
  const unpack = async ([path, bytes]) => {
    if (!path.endsWith(".ttf")) return [[path, path.endsWith(".png") ? await decodePicture(bytes) : bytes]];
    const weight = path.includes("Bold") ? "bold" : "normal";
    document.fonts.add(await new FontFace("Tickwarp", bytes, { weight }).load());
    return [];
  };
  return (await Promise.all([...untar(archive)].map(unpack))).flat();
}
