// The map's data, as inspector/report/map/data.c packs it, and the questions asked of it.
// A link, a device or a grid is its index in these columns.

/**
 * @typedef {(number | null)[]} Steps Each number less the one before; null is unknown.
 * @typedef {(string | null)[]} Texts
 * @typedef {{device: Steps, port: Texts, guid: Texts, serial: Texts}} MapSide
 * @typedef {{finding: string, subject: string, detail: string, suspect: string | null,
 *   links: number[], device: number | null}} MapItem The device is a switch that it is about.
 * @typedef {{name: string, lanes: number, values: Texts}} MapColumn By link, side and lane.
 * @typedef {{lengths: number[], times: Steps, values: Steps, limits: Texts}} MapCurves
 * @typedef {{cell: number, states: string[], sides: MapSide[], items: MapItem[],
 *   devices: {name: string[], role: string[], guid: Texts, serial: Texts, firmware: Texts},
 *   grids: {summary: boolean, row: Steps, column: Steps, link: Steps}[],
 *   findings: Record<string, string>, detailed: Steps, readings: MapColumn[],
 *   scheduled: {serial: string[], place: Texts},
 *   history: {scale: number, power: MapCurves, errors: MapCurves} | null}} MapPacked
 * @typedef {{grid: number, row: number, column: number, links: number[]}} MapCell
 * @typedef {{times: number[], values: number[], limit: number}} MapCurve
 */

/**
 * Unknown values become NaN.
 * @param {Steps} steps
 */
function mapSums(steps) {
  let sum = 0;
  return steps.map((step) => (step === null ? NaN : (sum += step)));
}

/** @param {string} base64 @returns {Promise<MapPacked>} */
function mapUnpack(base64) {
  const bytes = Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0));
  // TypeScript 4 does not know this class.
  const inflater = new (/** @type {any} */ (window).DecompressionStream)("deflate");
  return new Response(new Response(bytes).body?.pipeThrough(inflater)).json();
}

/**
 * A curve for each side of each link.
 * @param {MapCurves} curves
 * @param {number} scale
 */
function mapCurves(curves, scale) {
  const times = mapSums(curves.times);
  const values = mapSums(curves.values);
  let end = 0;
  return curves.lengths.map((length, index) => {
    end += length;
    return {
      times: times.slice(end - length, end),
      values: values.slice(end - length, end).map((value) => value / scale),
      limit: Number(curves.limits[index] ?? NaN),
    };
  });
}

class MapData {
  /** @param {MapPacked} packed */
  constructor(packed) {
    this.packed = packed;
    this.deviceAt = packed.sides.map((side) => mapSums(side.device));
    /** The links that have readings and history. */
    this.detailed = mapSums(packed.detailed);
    this.power = packed.history ? mapCurves(packed.history.power, packed.history.scale) : [];
    this.errors = packed.history ? mapCurves(packed.history.errors, packed.history.scale) : [];
    /**
     * Each link's own cell, outside the overview.
     * @type {MapCell[]}
     */
    this.homes = new Array(packed.states.length);
    this.cells = packed.grids.map((_, grid) => this.gather(grid));
    /** @type {MapItem[][]} */
    this.itemsOn = packed.states.map(() => []);
    for (const item of packed.items) for (const link of item.links) this.itemsOn[link].push(item);
  }

  /**
   * A grid's cells, by row and then by column.
   * @param {number} grid
   */
  gather(grid) {
    const packed = this.packed.grids[grid];
    const [rows, columns, links] = [packed.row, packed.column, packed.link].map(mapSums);
    /** @type {MapCell[]} */
    const cells = [];
    links.forEach((link, i) => {
      if (rows[i] !== rows[i - 1] || columns[i] !== columns[i - 1])
        cells.push({ grid, row: rows[i], column: columns[i], links: [] });
      cells[cells.length - 1].links.push(link);
      if (!packed.summary) this.homes[link] = cells[cells.length - 1];
    });
    return cells;
  }

  /** @param {number} link @param {number} side */
  endName(link, side) {
    const device = this.deviceAt[side][link];
    const port = this.packed.sides[side].port[link];
    if (Number.isNaN(device)) return "an unknown far end";
    return this.packed.devices.name[device] + (port ? ` port ${port}` : "");
  }

  /** @param {number} link */
  linkName(link) {
    return `${this.endName(link, 0)} ↔ ${this.endName(link, 1)}`;
  }

  /**
   * The ways in which a report, a panel or a tool names one end of a link, in lower case.
   * @param {number} link @param {number} side
   */
  endNames(link, side) {
    const name = this.packed.devices.name[this.deviceAt[side][link]]?.toLowerCase();
    if (name === undefined) return [];
    const port = this.packed.sides[side].port[link];
    if (!port) return [name];
    const [number, label] = port.replace(/[()]/g, "").split(" ");
    const ports = [`port ${port}`, `port ${number}`, ...(label ? [label, `port ${label}`] : [])];
    return [name, name.split(" ")[0], `${name}:${number}`, ...ports.map((words) => `${name} ${words}`)];
  }

  /**
   * The scheduled serials that hold the query and were read nowhere, with their places if any.
   * @param {string} query
   */
  scheduled(query) {
    const wanted = query.trim().toLowerCase();
    const { serial, place } = this.packed.scheduled;
    return serial.flatMap((text, i) =>
      (text.toLowerCase().includes(wanted) ? [{ serial: text, place: place[i] }] : []));
  }

  /**
   * The links with a name, port, GUID or serial at either end that holds the query, in any case, and
   * those of them that have it exactly. A GUID may be typed without its leading zeros, or with
   * colons. A link that is typed with both its ends is looked for by the first.
   * @param {string} query
   */
  search(query) {
    const wanted = query.split(/<->|↔/)[0].trim().toLowerCase().replace(/\s+/g, " ");
    const hex = wanted.replace(/^0x|:/g, "");
    // 2 for the whole text, 1 for a part of it.
    /** @param {string | null} text */
    const fit = (text) => (text?.toLowerCase() === wanted ? 2 : Number(text?.toLowerCase().includes(wanted) ?? 0));
    // A few digits would be in most GUIDs by chance.
    /** @param {string | null} guid */
    const guidFit = (guid) => (guid !== null && hex.length >= 6 && guid.includes(hex) ? 1 + Number(guid.endsWith(hex)) : 0);
    const places = new Map(this.scheduled(wanted).map(({ serial, place }) => [place?.toLowerCase(), fit(serial)]));
    const { devices, sides, states } = this.packed;
    const byDevice = devices.name.map((_, i) => Math.max(fit(devices.serial[i]), guidFit(devices.guid[i])));
    const fits = states.map((_, link) => Math.max(...sides.flatMap((side, s) => [
      byDevice[this.deviceAt[s][link]] ?? 0, fit(side.serial[link]), guidFit(side.guid[link]),
      ...this.endNames(link, s).map((name) => Math.max(fit(name), places.get(name) ?? 0))])));
    /** @param {number} wantedFit */
    const having = (wantedFit) => [...fits.keys()].filter((link) => fits[link] === wantedFit);
    const exact = having(2);
    return { links: [...exact, ...having(1)], exact };
  }
}
