// The piece that has been picked up: which way it is turned, and where it would land.

import type { Place, Placed } from "excover";

import { distances, isStaggered, isUpright, type Tiling } from "../shell/shapes";
import { AXES, corner, type Drawing, key, look, type Shape, sidesOf, wrapsOf } from "./drawing";

/** The cells moved into the corner of a picture, where hexagons and upright triangles are at even places. */
export function cornered(shape: Pick<Drawing, "grid" | "odd">, cells: Place[]): Place[] {
  const least = corner(cells, Math.min);
  if (isStaggered(shape.grid) && !isUpright(shape, least)) least[2]--;
  return cells.map((place) => place.map((value, axis) => value - least[axis] + 1) as Place);
}

/** The cells in one piece again, if they lie across the edge of an axis of this length that wraps. */
function joined(cells: Place[], axis: number, length: number): Place[] {
  const used = [...new Set(cells.map((place) => place[axis]))].sort((a, b) => a - b);
  const gaps = used.map((value, index) => value - (index === 0 ? used.at(-1)! - length : used[index - 1]));
  const start = used[gaps.indexOf(Math.max(...gaps))];
  return cells.map((place) => (place[axis] < start ? (place.with(axis, place[axis] + length) as Place) : place));
}

/** Gives the shape of a piece that lies on the board, with its cells in the same order. */
export function shapesOn(drawing: Drawing): (piece: Placed) => Shape {
  const [sides, axes] = [sidesOf(drawing), wrapsOf(drawing).map((axis) => AXES.indexOf(axis))];
  return ({ cells, colors }) => {
    const whole = axes.reduce((cells, axis) => joined(cells, axis, sides[axis]), cells);
    return { cells: cornered(drawing, whole), colors };
  };
}

export class Hand {
  /** The solver's placements of the piece, by the way that they face. */
  private readonly ways: { shape: Shape; placements: Placed[] }[];
  private readonly shapeOf: (piece: Placed) => Shape;
  private way: number;

  constructor(
    readonly name: string,
    drawing: Drawing,
    placements: Placed[],
    facing: Shape,
  ) {
    this.shapeOf = shapesOn(drawing);
    const ways = new Map<string, (typeof this.ways)[number]>();
    for (const placement of placements) {
      const shape = this.shapeOf(placement);
      if (!ways.has(look(shape))) ways.set(look(shape), { shape, placements: [] });
      ways.get(look(shape))!.placements.push(placement);
    }
    this.ways = [...ways.values()];
    this.way = Math.max(0, [...ways.keys()].indexOf(look(facing)));
  }

  /** Nothing if the piece fits nowhere. */
  get shape(): Shape | undefined {
    return this.ways.at(this.way)?.shape;
  }

  turn(): void {
    this.way = (this.way + 1) % Math.max(1, this.ways.length);
  }

  /** The placement, facing this way, that has its middle nearest to a cell that it covers. */
  landing(tiling: Tiling, place: Place): Placed | undefined {
    const offCentre = (piece: Placed) =>
      distances({ ...tiling, odd: false }, this.shapeOf(piece).cells)[piece.cells.map(key).indexOf(key(place))];
    const covering = this.ways.at(this.way)?.placements.filter(({ cells }) => cells.map(key).includes(key(place)));
    return covering?.sort((one, other) => offCentre(one) - offCentre(other)).at(0);
  }
}
