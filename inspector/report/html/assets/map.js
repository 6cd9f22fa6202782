// The fabric map's controls: lighting a finding, choosing a link, searching and the keyboard.

const MAP_MOST_LISTED = 200;
const MAP_MOST_REMARKS = 5;

/** @template {Element} T @param {string} selector @param {new () => T} kind */
function mapFind(selector, kind) {
  const element = document.querySelector(selector);
  if (!(element instanceof kind)) throw new Error(`the map has no ${selector}`);
  return element;
}

/** @param {number} count */
function mapCount(count, one = "link", many = "links") {
  return `${count.toLocaleString("en")} ${count === 1 ? one : many}`;
}

class FabricMap {
  /** @param {MapData} data */
  constructor(data) {
    this.data = data;
    this.grids = data.cells.map((_, grid) => mapFind(`#map [data-grid="${grid}"]`, SVGSVGElement));
    this.panel = mapFind("#map-panel", HTMLElement);
    this.input = mapFind("#map-search", HTMLInputElement);
    /** @type {MapCell | undefined} */
    this.cursor = undefined;
    /**
     * Where the focus goes when the panel closes.
     * @type {HTMLElement | SVGElement}
     */
    this.opener = this.input;
    /**
     * Shows the last list again.
     * @type {(() => void) | undefined}
     */
    this.back = undefined;
  }

  listen() {
    this.grids.forEach((svg, grid) => {
      svg.tabIndex = 0;
      svg.setAttribute("role", "application");
      svg.addEventListener("click", (event) => this.onClick(grid, event));
      svg.addEventListener("keydown", (event) => this.onKey(grid, event));
    });
    document.addEventListener("click", ({ target }) => {
      const chooser = target instanceof Element ? target.closest("[data-finding]") : null;
      if (!(chooser instanceof HTMLElement || chooser instanceof SVGElement)) return;
      this.opener = chooser;
      this.chooseFinding(chooser.dataset.finding ?? "");
    });
    document.addEventListener("keydown", ({ key }) => {
      if (key === "Escape" && !this.panel.hidden) this.close();
    });
    this.input.addEventListener("input", () => this.search());
    this.input.addEventListener("keydown", ({ key }) => {
      if (key === "Enter") this.reveal(this.search()[0]);
    });
    mapFind("#map-panel > header button", HTMLElement).onclick = () => this.close();
    mapFind(".map-controls", HTMLElement).hidden = false;
  }

  /** @param {MapCell} cell */
  outline({ row, column }) {
    const size = this.data.packed.cell;
    return `M${column * size} ${row * size}h${size}v${size}h${-size}z`;
  }

  /** @param {number[]} links @param {string} [finding] Whose links they are. */
  light(links, finding) {
    const lit = new Set(links);
    for (const old of document.querySelectorAll("#map .map-lit")) old.remove();
    this.data.cells.forEach((cells, grid) => {
      const d = cells.filter((cell) => cell.links.some((link) => lit.has(link)))
        .map((cell) => this.outline(cell)).join("");
      // Over the sound cells, and under the marks.
      if (d) this.grids[grid].querySelector("[stroke-dasharray]")?.after(mapShape("path", { class: "map-lit", d }));
      if (d && links.length <= MAP_MOST_LISTED) this.grids[grid].closest("details")?.setAttribute("open", "");
    });
    for (const button of document.querySelectorAll(".map-legend [data-finding]"))
      button.setAttribute("aria-pressed", String(button.getAttribute("data-finding") === finding));
  }

  /** @param {MapCell | undefined} cell */
  point(cell) {
    this.cursor = cell;
    document.querySelector("#map .map-cursor")?.remove();
    if (!cell) return undefined;
    const cursor = mapShape("path", { class: "map-cursor", d: this.outline(cell) });
    this.grids[cell.grid].closest("details")?.setAttribute("open", "");
    this.grids[cell.grid].append(cursor);
    return cursor;
  }

  /**
   * Puts the cursor on a cell, and scrolls if the panel or an edge hides it.
   * @param {MapCell} cell
   */
  goTo(cell) {
    const cursor = this.point(cell);
    if (!cursor) return;
    const { top, bottom } = cursor.getBoundingClientRect();
    cursor.scrollIntoView({ block: "nearest", inline: "nearest" });
    if (top < 0 || bottom > innerHeight - this.panel.offsetHeight)
      scrollBy(0, cursor.getBoundingClientRect().top - innerHeight * 0.35);
  }

  /**
   * Goes to a link, and hands the keyboard to the panel.
   * @param {number | undefined} link
   */
  reveal(link) {
    if (link === undefined) this.panel.scrollIntoView({ block: "nearest" });
    else this.goTo(this.data.homes[link]);
    this.panel.focus({ preventScroll: true });
  }

  /** @param {string} title @param {(Node | string)[]} contents */
  show(title, contents) {
    mapFind("#map-panel > header b", HTMLElement).textContent = title;
    mapFind("#map-panel > div", HTMLElement).replaceChildren(...contents);
    this.panel.hidden = false;
    this.panel.scrollTop = 0;
  }

  /** @param {string} text @param {() => void} action */
  button(text, action) {
    const button = mapElement("button", text);
    button.onclick = action;
    return button;
  }

  /** @param {number} link */
  showLink(link) {
    const back = this.back;
    const way = back ? [mapElement("p", this.button("Back to the list", () => {
      back();
      this.panel.focus({ preventScroll: true });
    }))] : [];
    this.show(this.data.linkName(link), [...way, ...mapLinkView(this.data, link)]);
  }

  /**
   * Exact matches come first, and then those with findings.
   * @param {string} title
   * @param {number[]} links
   * @param {number[]} exact
   * @param {HTMLElement[]} remarks
   */
  showList(title, links, exact = [], remarks = []) {
    const { itemsOn } = this.data;
    const first = new Set(exact);
    /** @param {number} link */
    const rank = (link) => 2 * Number(first.has(link)) + Math.sign(itemsOn[link].length);
    const listed = [...links].sort((a, b) => rank(b) - rank(a));
    const rows = listed.slice(0, MAP_MOST_LISTED).map((link) => mapElement("li",
      this.button(this.data.linkName(link), () => {
        this.showLink(link);
        this.reveal(link);
      }),
      itemsOn[link].map(({ finding, detail }) => ` ${finding}: ${detail}.`).join("")));
    if (links.length > MAP_MOST_LISTED) rows.push(mapElement("li", `and ${mapCount(links.length - MAP_MOST_LISTED)} more`));
    this.back = () => this.showList(title, links, exact, remarks);
    this.show(`${title}: ${mapCount(links.length)}`, [...remarks, mapElement("ul", ...rows)]);
  }

  /**
   * Each leads to its switch's links.
   * @param {string} title
   * @param {MapItem[]} items
   */
  showSwitches(title, items) {
    const rows = items.slice(0, MAP_MOST_LISTED).map(({ subject, detail, links }) => mapElement("li",
      this.button(subject, () => {
        this.light(links);
        this.showList(subject, links);
        this.reveal(links[0]);
      }), ` ${detail}.`));
    if (items.length > MAP_MOST_LISTED) rows.push(mapElement("li", `and ${items.length - MAP_MOST_LISTED} more`));
    this.back = () => this.showSwitches(title, items);
    this.show(`${title}: ${mapCount(items.length, "switch", "switches")}`, [mapElement("ul", ...rows)]);
  }

  /** @param {string} label */
  chooseFinding(label) {
    const { items, findings } = this.data.packed;
    const own = items.filter((item) => item.finding === label);
    const links = [...new Set(own.flatMap((item) => item.links))];
    const title = `${label}, ${findings[label] ?? ""}`;
    this.input.value = "";
    this.light(links, label);
    if (own.length > 0 && own.every((item) => item.device !== null)) this.showSwitches(title, own);
    else this.showList(title, links);
    this.reveal(links[0]);
  }

  search() {
    const query = this.input.value.trim();
    const { links, exact } = query ? this.data.search(query) : { links: [], exact: [] };
    const unread = query ? this.data.scheduled(query) : [];
    const remarks = unread.length > MAP_MOST_REMARKS ? [] : unread.map(({ serial, place }) => mapElement("p",
      `${serial} is on the collateral schedule${place ? `, at ${place},` : ""} and was not read in the fabric.`));
    this.opener = this.input;
    this.light(exact.length > 0 ? exact : links);
    this.point(undefined);
    this.showList(`“${query}”`, links, exact, remarks);
    if (links.length === 1 && remarks.length === 0) this.showLink(links[0]);
    this.panel.hidden = !query;
    if (this.input.getBoundingClientRect().bottom > innerHeight - this.panel.offsetHeight)
      this.input.scrollIntoView();
    return links;
  }

  /** @param {MapCell} cell */
  chooseCell(cell) {
    this.opener = this.grids[cell.grid];
    this.back = undefined;
    if (cell.links.length === 1) this.showLink(cell.links[0]);
    else this.showList("This cell", cell.links);
    this.goTo(cell);
  }

  /** @param {number} grid @param {MouseEvent} event */
  onClick(grid, event) {
    const at = new DOMPoint(event.clientX, event.clientY)
      .matrixTransform(this.grids[grid].getScreenCTM()?.inverse());
    const [row, column] = [at.y, at.x].map((pixels) => Math.floor(pixels / this.data.packed.cell));
    const cell = this.data.cells[grid].find((cell) => cell.row === row && cell.column === column);
    if (cell) this.chooseCell(cell);
  }

  /**
   * Every row has a cell, so up and down take the nearest.
   * @param {number} grid
   * @param {KeyboardEvent} event
   */
  onKey(grid, event) {
    const cells = this.data.cells[grid];
    const from = this.cursor?.grid === grid ? this.cursor : undefined;
    if (!event.key.startsWith("Arrow") && event.key !== "Enter") return;
    event.preventDefault();
    if (!from) return this.chooseCell(cells[0]);
    if (event.key === "Enter") return this.panel.focus({ preventScroll: true });
    const step = event.key === "ArrowLeft" || event.key === "ArrowUp" ? -1 : 1;
    /** @param {MapCell} cell */
    const offset = (cell) => Math.abs(cell.column - from.column);
    const to = event.key === "ArrowLeft" || event.key === "ArrowRight"
      ? cells[cells.indexOf(from) + step]
      : cells.filter((cell) => cell.row === from.row + step).sort((a, b) => offset(a) - offset(b))[0];
    this.chooseCell(to ?? from);
  }

  close() {
    this.input.value = "";
    this.light([]);
    this.point(undefined);
    this.panel.hidden = true;
    this.opener.focus();
  }
}

// A browser that cannot inflate the data still shows the map, without its controls.
if (document.getElementById("map-data") && "DecompressionStream" in window)
  mapUnpack(mapFind("#map-data", HTMLScriptElement).text)
    .then((packed) => new FabricMap(new MapData(packed)).listen());
