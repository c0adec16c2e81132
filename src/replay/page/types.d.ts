/** A column and a row of the sheet. */
type Place = [number, number];

interface Style {
  fill: string | null;
  ink: string | null;
  glyph: string;
  inCorner: boolean;
  isShade: boolean;
  isPlainWall: boolean;
}

interface Figure {
  name: string;
  at: Place;
  heading: Place | null;
  colour: string;
  trail: string;
}

interface Frame {
  tick: string;
  spent: number;
  figures: Figure[];
  tokens: [Place, string][];
  state: [string, string][];
  notes: { line: number; fate: "done" | "undone" | "failed"; text: string }[];
  hasMoreNotes: boolean;
  /** A square, its old style and its new one. */
  changes: [number, number, number][];
}

interface Recording {
  subject: string;
  source: string[];
  rows: number;
  cols: number;
  levels: { number: number; corner: Place }[];
  wraps: boolean;
  keepsTrail: boolean;
  styles: Style[];
  /** The style of each square in the first frame. There is none between levels. */
  squares: (number | null)[];
  arrivals: (string | null)[];
  heat: string[];
  legend: { colour: string; name: string }[];
  frames: Frame[];
  ending: { kind: string; line: number | null; words: string; result: string | null };
  omissions: string[];
}
