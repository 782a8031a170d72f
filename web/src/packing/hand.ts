// The piece that has been picked up: which way it is turned, and where it would land.

import type { Place, Placed } from "excover";

import { distances, isUpright, type Tiling } from "../shell/shapes";
import { corner, type Drawing, key, look } from "./drawing";

/** The cells moved into the corner of a picture, where hexagons and upright triangles are at even places. */
export function cornered(shape: Pick<Drawing, "grid" | "odd">, cells: Place[]): Place[] {
  const least = corner(cells, Math.min);
  if (shape.grid !== "square" && !isUpright(shape, least)) least[2]--;
  return cells.map((place) => place.map((value, axis) => value - least[axis] + 1) as Place);
}

export class Hand {
  /** The solver's placements of the piece, by the way that they face. */
  private readonly ways: { shape: Place[]; placements: Placed[] }[];
  private way: number;

  constructor(
    readonly name: string,
    drawing: Drawing,
    placements: Placed[],
    facing: Place[],
  ) {
    const ways = new Map<string, (typeof this.ways)[number]>();
    for (const placement of placements) {
      const shape = cornered(drawing, placement.cells);
      if (!ways.has(look(shape))) ways.set(look(shape), { shape, placements: [] });
      ways.get(look(shape))!.placements.push(placement);
    }
    this.ways = [...ways.values()];
    this.way = Math.max(0, [...ways.keys()].indexOf(look(facing)));
  }

  /** Nothing if the piece fits nowhere. */
  get shape(): Place[] | undefined {
    return this.ways.at(this.way)?.shape;
  }

  turn(): void {
    this.way = (this.way + 1) % Math.max(1, this.ways.length);
  }

  /** The placement, facing this way, that has its middle nearest to a cell that it covers. */
  landing(tiling: Tiling, place: Place): Placed | undefined {
    const offCentre = ({ cells }: Placed) => distances(tiling, cells)[cells.map(key).indexOf(key(place))];
    const covering = this.ways.at(this.way)?.placements.filter(({ cells }) => cells.map(key).includes(key(place)));
    return covering?.sort((one, other) => offCentre(one) - offCentre(other)).at(0);
  }
}
