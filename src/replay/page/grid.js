/** In a long simulation, a trail fades after this many ticks. */
const SHORT_TRAIL = 12;

/** Draws one frame of a recording, in units of one square. */
// biome-ignore lint/correctness/noUnusedVariables: player.js follows this file in one script
class Grid {
  /**
   * @param {HTMLCanvasElement} canvas
   * @param {Recording} recording
   */
  constructor(canvas, recording) {
    const pen = canvas.getContext("2d");
    if (!pen) throw new Error("this browser cannot draw on a canvas");
    this.pen = pen;
    this.recording = recording;
    this.squares = [...recording.squares];
    this.index = 0;
    this.side = 1;
    this.latestArrival = recording.arrivals.reduce((most, cost) => Math.max(most, Number(cost)), 0);
  }

  /** @param {number} index */
  seek(index) {
    const { frames } = this.recording;
    while (this.index < index) {
      for (const [square, , style] of frames[++this.index].changes) this.squares[square] = style;
    }
    while (this.index > index) {
      for (const [square, style] of frames[this.index--].changes) this.squares[square] = style;
    }
  }

  draw() {
    const { pen, recording } = this;
    const { canvas } = pen;
    canvas.width = canvas.clientWidth * devicePixelRatio;
    canvas.height = canvas.clientHeight * devicePixelRatio;
    // The spare squares are for a figure that leaves the grid.
    const fitting = Math.min(canvas.width / (recording.cols + 2), canvas.height / (recording.rows + 2));
    this.side = Math.min(fitting < 1 ? fitting : Math.floor(fitting), 96 * devicePixelRatio);
    const left = Math.round((canvas.width - recording.cols * this.side) / 2);
    const top = Math.round((canvas.height - recording.rows * this.side) / 2);
    pen.setTransform(this.side, 0, 0, this.side, left, top);
    this.drawCells();
    this.drawTrails();
    this.drawPieces();
  }

  /**
   * @param {string} text
   * @param {Place} at
   * @param {number} size
   * @param {CanvasTextAlign} align
   */
  write(text, [x, y], size, align) {
    const { pen, side } = this;
    if (size * side < 7 * devicePixelRatio) return;
    pen.save();
    pen.scale(1 / side, 1 / side);
    pen.font = `600 ${size * side}px system-ui, sans-serif`;
    pen.textAlign = align;
    pen.fillText(text, x * side, (y + 0.36 * size) * side);
    pen.restore();
  }

  drawCells() {
    const { pen, recording } = this;
    const theme = getComputedStyle(pen.canvas);
    const [floor, wall, ruling, ink] = ["floor", "wall", "ruling", "ink"].map((name) =>
      theme.getPropertyValue(`--${name}`),
    );
    const isExhausted = recording.ending.kind === "exhausted";
    const horizon = isExhausted ? Number.POSITIVE_INFINITY : recording.frames[this.index].spent + 0.001;
    const gap = this.side >= 9 ? 1 / this.side : 0;
    this.squares.forEach((number, square) => {
      if (number === null) return;
      const style = recording.styles[number];
      const [x, y] = [square % recording.cols, Math.floor(square / recording.cols)];
      const cost = recording.arrivals[square] ?? null;
      const isReached = cost !== null && Number(cost) <= horizon;
      const isWarm = isReached && (style.fill === null || style.isShade);
      const step = Math.round((Number(cost) / (this.latestArrival || 1)) * (recording.heat.length - 1));
      if (gap > 0) {
        pen.fillStyle = ruling;
        pen.fillRect(x, y, 1 + gap, 1 + gap);
      }
      pen.fillStyle = isWarm ? recording.heat[step] : style.isPlainWall ? wall : (style.fill ?? floor);
      pen.fillRect(x + gap, y + gap, 1 - gap, 1 - gap);
      pen.fillStyle = isWarm ? "#1f2430" : (style.ink ?? ink);
      if (style.inCorner && this.side >= 30 * devicePixelRatio) {
        this.write(style.glyph, [x + 0.08, y + 0.2], Math.min(0.28, 1.4 / style.glyph.length), "left");
      } else if (style.glyph) {
        this.write(style.glyph, [x + 0.5, y + 0.5], Math.min(0.55, 1.4 / style.glyph.length), "center");
      }
      if (isReached) this.write(cost, [x + 0.94, y + 0.85], Math.min(0.2, 0.55 / cost.length), "right");
    });
    pen.fillStyle = ink;
    for (const { number, corner } of recording.levels) {
      this.write(`level ${number}`, [corner[0], corner[1] - 0.4], Math.min(0.8, 16 / this.side), "left");
    }
  }

  drawTrails() {
    const { pen, recording } = this;
    const { frames, cols, rows } = recording;
    pen.lineWidth = Math.max(0.085, 1.5 / this.side);
    pen.lineCap = "round";
    const first = recording.keepsTrail ? 1 : Math.max(1, this.index - SHORT_TRAIL);
    for (let index = first; index <= this.index; index++) {
      if (BigInt(frames[index].tick) - BigInt(frames[index - 1].tick) > 1n) {
        continue;
      }
      const earlier = new Map(frames[index - 1].figures.map(({ name, at }) => [name, at]));
      frames[index].figures.forEach(({ name, at: [x, y], trail }, lane, all) => {
        const [fromX, fromY] = earlier.get(name) ?? [x, y];
        if (recording.wraps && (2 * Math.abs(x - fromX) > cols || 2 * Math.abs(y - fromY) > rows)) return;
        const middle = 0.5 + (all.length > 3 ? 0 : (lane - (all.length - 1) / 2) * 0.24);
        pen.strokeStyle = trail;
        pen.beginPath();
        pen.moveTo(fromX + middle, fromY + middle);
        pen.lineTo(x + middle, y + middle);
        pen.stroke();
      });
    }
  }

  drawPieces() {
    const { pen } = this;
    const { tokens, figures } = this.recording.frames[this.index];
    for (const [[x, y], colour] of tokens) {
      pen.fillStyle = colour;
      pen.fillRect(x + 0.22, y + 0.22, 0.56, 0.56);
    }
    const radius = Math.max(0.3, (5 * devicePixelRatio) / this.side);
    /** @type {Map<string, number>} */
    const crowds = new Map();
    for (const figure of figures) {
      const earlier = crowds.get(String(figure.at)) ?? 0;
      crowds.set(String(figure.at), earlier + 1);
      const middle = 0.5 + Math.min(earlier, 2) * 0.2;
      this.drawFigure(figure, [figure.at[0] + middle, figure.at[1] + middle], radius);
    }
  }

  /**
   * @param {Figure} figure
   * @param {Place} centre
   * @param {number} radius
   */
  drawFigure({ name, heading, colour }, centre, radius) {
    const { pen } = this;
    pen.fillStyle = colour;
    pen.strokeStyle = "#ffffff";
    pen.lineWidth = radius / 7;
    pen.beginPath();
    pen.arc(...centre, radius, 0, 2 * Math.PI);
    pen.fill();
    pen.stroke();
    pen.fillStyle = "#ffffff";
    if (!heading?.some((step) => step !== 0)) {
      this.write(name.match(/\[(\d+)\]/)?.[1] ?? name[0].toUpperCase(), centre, radius, "center");
      return;
    }
    pen.save();
    pen.translate(...centre);
    pen.rotate(Math.atan2(heading[1], heading[0]));
    pen.scale(0.62 * radius, 0.62 * radius);
    pen.fill(new Path2D("M1 0L-.75 .85L-.35 0L-.75-.85z"));
    pen.restore();
  }
}

