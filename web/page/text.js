// Draws pieces of text for web/text.c. A letter that our font lacks comes from the system's fonts.
class TextCanvas {
  // In the order of ScriptKind in client/view/ui/script.h.
  static KINDS = [
    /\p{sc=Common}/u,
    /[\p{sc=Latin}\p{sc=Greek}\p{sc=Cyrillic}\p{sc=Han}\p{sc=Hira}\p{sc=Kana}\p{sc=Hangul}\p{C}]/u,
    /[^\p{sc=Arabic}\p{sc=Hebrew}\p{sc=Syriac}\p{sc=Thaana}\p{sc=Nko}\p{sc=Adlam}]/u,
    /[^]/u,
  ];

  context = document.createElement("canvas").getContext("2d", { willReadFrequently: true });

  scriptKind(letter) {
    return TextCanvas.KINDS.findIndex((kind) => kind.test(letter));
  }

  // Returns the fields of a TextBox.
  draw(text, bold, sizePx, rightToLeft) {
    const { context } = this;
    const style = {
      font: `${bold ? "bold " : ""}${sizePx}px Tickwarp, sans-serif`,
      direction: rightToLeft ? "rtl" : "ltr",
      textAlign: "left",
      fillStyle: "white",
    };
    const size = Object.assign(context, style).measureText(text);
    const left = Math.ceil(size.actualBoundingBoxLeft) + 1;
    const top = Math.ceil(size.actualBoundingBoxAscent) + 1;
    const width = Math.max(left + Math.ceil(size.actualBoundingBoxRight) + 1, 1);
    const height = Math.max(top + Math.ceil(size.actualBoundingBoxDescent) + 1, 1);
    Object.assign(context.canvas, { width, height }); // This clears the canvas and its style.
    Object.assign(context, style).fillText(text, left, top);
    return [-left, -top, width, height, Math.round(size.width)];
  }

  read() {
    const { width, height } = this.context.canvas;
    return this.context.getImageData(0, 0, width, height).data;
  }
}
