// The tree pane, and the XPaths of its nodes.

import { element, shorten } from "./panes.js";

const ROW_HEIGHT = 20;
const INDENT = 14;
const DEEPEST_INDENT = 60;

// XPath has no escapes: a text with both kinds of quote has to be joined from pieces.
function literal(text) {
  if (!text.includes("'")) return `'${text}'`;
  if (!text.includes('"')) return `"${text}"`;
  return `concat('${text.replaceAll("'", `', "'", '`)}')`;
}

// TreeView draws only the rows in sight, so that a large tree costs little.
export class TreeView {
  rows = [];
  visible = [];
  matched = new Set();
  folded = new Set();
  chosen = -1;
  showContexts = false;

  constructor(scroller, onChoose) {
    this.scroller = scroller;
    this.sheet = scroller.firstElementChild;
    this.onChoose = onChoose;
    scroller.addEventListener("scroll", () => this.draw());
    scroller.addEventListener("keydown", (event) => this.press(event));
    new ResizeObserver(() => this.draw()).observe(scroller);
  }

  setRows(rows) {
    for (const row of rows) {
      row.children = [];
      row.depth = row.parent < 0 ? 0 : rows[row.parent].depth + 1;
    }
    rows.forEach((row, index) => rows[row.parent]?.children.push(index));
    this.rows = rows;
    this.folded.clear();
    this.chosen = -1;
  }

  shows(index) {
    return this.showContexts || this.rows[index].field !== "ctx" || this.matched.has(index);
  }

  layOut() {
    const open = new Set([-1]);
    this.visible = [];
    this.rows.forEach((row, index) => {
      if (!open.has(row.parent) || !this.shows(index)) return;
      this.visible.push(index);
      if (!this.folded.has(index)) open.add(index);
    });
    this.sheet.style.height = `${this.visible.length * ROW_HEIGHT}px`;
    this.draw();
  }

  draw() {
    const first = Math.max(0, Math.floor(this.scroller.scrollTop / ROW_HEIGHT) - 10);
    const count = Math.ceil(this.scroller.clientHeight / ROW_HEIGHT) + 20;
    this.sheet.replaceChildren(...this.visible.slice(first, first + count).map((index, i) => this.drawRow(index, first + i)));
  }

  drawRow(index, place) {
    const row = this.rows[index];
    const folds = row.children.some((child) => this.shows(child));
    const fold = element("span", "fold", folds ? (this.folded.has(index) ? "▸" : "▾") : "");
    const made = element("div", this.matched.has(index) ? "row matched" : "row", fold,
      element("span", "field", row.field && row.field + "/"), element("span", "tag", row.tag));
    for (const [name, value] of row.attributes) {
      const label = row.tag === "item" ? " " : ` @${name}=`;
      made.append(element("span", "name", label), element("span", "value", JSON.stringify(shorten(value))));
    }
    made.role = "treeitem";
    made.ariaLevel = row.depth + 1;
    made.ariaSelected = index === this.chosen;
    if (folds) made.ariaExpanded = !this.folded.has(index);
    made.style.top = `${place * ROW_HEIGHT}px`;
    made.style.paddingLeft = `${8 + Math.min(row.depth, DEEPEST_INDENT) * INDENT}px`;
    made.onclick = (event) => (folds && event.target === fold ? this.fold(index, !this.folded.has(index)) : this.choose(index));
    return made;
  }

  fold(index, shut) {
    if (shut) this.folded.add(index);
    else this.folded.delete(index);
    this.layOut();
  }

  press(event) {
    const move = { ArrowUp: -1, ArrowDown: 1 }[event.key];
    if (move) this.choose(this.visible[this.visible.indexOf(this.chosen) + move] ?? this.chosen);
    else if (event.key === "ArrowLeft" || event.key === "ArrowRight") this.fold(this.chosen, event.key === "ArrowLeft");
    else return;
    event.preventDefault();
  }

  choose(index) {
    if (!this.rows[index]) return;
    this.chosen = index;
    for (const above of this.ancestry(this.rows[index].parent)) this.folded.delete(above);
    this.layOut();
    const top = this.visible.indexOf(index) * ROW_HEIGHT;
    const { scrollTop, clientHeight } = this.scroller;
    if (top < scrollTop || top + 2 * ROW_HEIGHT > scrollTop + clientHeight) this.scroller.scrollTop = top - clientHeight / 2;
    this.onChoose(this.rows[index]);
  }

  // ancestry returns the indexes of the rows from the root down to one.
  ancestry(index) {
    const indexes = [];
    for (; index >= 0; index = this.rows[index].parent) indexes.push(index);
    return indexes.toReversed();
  }

  // smallestAround returns the index of the innermost node that holds a range of the source.
  smallestAround(from, to) {
    let best = 0;
    this.rows.forEach((row, index) => {
      const size = row.end - row.start;
      const isLeafMarker = row.field === "ctx" || size === 0;
      if (!isLeafMarker && row.start <= from && to <= row.end && (best === 0 || size <= this.rows[best].end - this.rows[best].start)) best = index;
    });
    return best;
  }

  // exactPath selects one node alone.
  exactPath(row) {
    const steps = [];
    for (; row.parent >= 0; row = this.rows[row.parent]) {
      const alike = this.rows[row.parent].children.map((index) => this.rows[index])
        .filter((other) => other.field === row.field && other.tag === row.tag);
      steps.push(`/${row.field}/${row.tag}${alike.length > 1 ? `[${alike.indexOf(row) + 1}]` : ""}`);
    }
    return `/${row.tag}${steps.reverse().join("")}`;
  }

  // similarPath selects the nodes of the same kind and name, or with the same operator or first child.
  similarPath(row) {
    if (row.tag === "item") return `//${this.rows[row.parent].tag}/${row.field}/item${this.tests(row)}`;
    const children = row.children.map((index) => this.rows[index]).filter((child) => child.field !== "ctx");
    const telling = children.find((child) => /^ops?$/.test(child.field)) ?? children[0];
    const test = this.tests(row) || (telling ? `[${telling.field}/${telling.tag}${this.tests(telling)}]` : "");
    return `//${row.tag}${test}`;
  }

  tests(row) {
    const typable = row.attributes.filter(([, value]) => value.length <= 80 && !/[\p{Cc}\ufffd]/u.test(value));
    return typable.map(([name, value]) => `[${row.tag === "item" ? "." : "@" + name} = ${literal(value)}]`).join("");
  }
}
