// Adds sorting, copying and saving. The report is complete without it.

/** @type {Record<string, string>} */
const words = JSON.parse(document.getElementById("words")?.textContent ?? "{}");
const language = document.documentElement.lang || "en";
const collator = new Intl.Collator(language, { numeric: true });
const thousands = (1000).toLocaleString(language)[1];

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} properties
 * @returns {HTMLElementTagNameMap[Tag]}
 */
function element(tag, properties) {
  return Object.assign(document.createElement(tag), properties);
}

/** @type {(label: string, onclick: () => void) => HTMLButtonElement} */
const button = (label, onclick) => element("button", { type: "button", textContent: label, onclick });

/** @type {(parent: Element, ...children: Element[]) => void} */
function addTools(parent, ...children) {
  parent.appendChild(element("div", { className: "tools" })).append(...children);
}

/** @type {(cell: Element) => boolean} */
const holdsNumber = (cell) => cell.matches("td:not(.words)") && /^(< )?−?\d/.test(cell.textContent);

/**
 * A cell's first number, or else its text. One with nothing to sort by gives null.
 * @type {(cell: Element) => number | string | null}
 */
function sortKey(cell) {
  const text = cell.textContent;
  if (!holdsNumber(cell)) return ["", "–"].includes(text) ? null : text;
  return text.startsWith("<") ? 0 : parseFloat(text.replaceAll(thousands, "").replace(",", ".").replace("−", "-"));
}

/**
 * A first click puts numbers in falling order and words in rising order, a second the reverse, and a third restores.
 * @type {(table: HTMLTableElement) => void}
 */
function makeSortable(table) {
  const [body, headings] = [table.tBodies[0], [...table.querySelectorAll("th[scope=col]")]];
  const rows = [...body.rows];
  for (const heading of headings) {
    const column = /** @type {HTMLTableCellElement} */ (heading).cellIndex;
    const cycle = heading.matches(".words") ? ["ascending", "descending"] : ["descending", "ascending"];
    const sort = button(heading.textContent, () => {
      const order = cycle[cycle.indexOf(heading.getAttribute("aria-sort") ?? "") + 1];
      headings.forEach((other) => other.removeAttribute("aria-sort"));
      table.classList.toggle("sorted", Boolean(order));
      const keyed = rows.map((row) => ({ row, key: sortKey(row.cells[column]) }));
      if (order) {
        heading.setAttribute("aria-sort", order);
        const sign = order === "ascending" ? 1 : -1;
        keyed.sort(({ key: a }, { key: b }) => {
          if (a === null || b === null) return Number(a === null) - Number(b === null);
          return sign * (typeof a === "number" && typeof b === "number" ? a - b : collator.compare(`${a}`, `${b}`));
        });
      }
      body.append(...keyed.map(({ row }) => row));
    });
    sort.title = words.sort;
    heading.replaceChildren(sort);
  }
}

/**
 * A spreadsheet reads only a hyphen as a minus sign, and would run some text as a formula.
 * @type {(cell: Element) => string}
 */
function pastedText(cell) {
  const text = cell.textContent.replace(/\s+/g, " ").trim();
  if (holdsNumber(cell) && !text.includes(" ")) return text.replace("−", "-");
  return /^"*[=+\-@]/.test(text) ? `'${text}` : text;
}

/**
 * Copies both tab-separated text, for a spreadsheet, and a ruled table, for a word processor.
 * @type {(table: HTMLTableElement) => Promise<void>}
 */
async function copy(table) {
  const ruled = element("table", {});
  ruled.style.cssText = "border-collapse: collapse; border-top: 1px solid; border-bottom: 1px solid";
  for (const row of table.rows) {
    const line = ruled.insertRow();
    for (const cell of row.cells) {
      Object.assign(Object.assign(line.insertCell(), { textContent: pastedText(cell) }).style, {
        padding: "1px 6px",
        textAlign: cell.matches(".words, tbody th") ? "left" : "right",
        fontWeight: cell.matches(".strong, thead th") ? "bold" : "",
        borderBottom: row.rowIndex === 0 ? "1px solid" : "",
      });
    }
  }
  const text = [...ruled.rows].map((row) => [...row.cells].map((cell) => cell.textContent).join("\t")).join("\n");
  const forms = Object.entries({ "text/plain": text, "text/html": ruled.outerHTML });
  const blobs = forms.map(([type, contents]) => [type, new Blob([contents], { type })]);
  await navigator.clipboard.write([new ClipboardItem(Object.fromEntries(blobs))]);
}

/** @type {(name: string, contents: Blob) => void} */
function download(name, contents) {
  element("a", { download: name, href: URL.createObjectURL(contents) }).click();
}

/**
 * At 300 dots an inch or more when it is as wide as a page.
 * @type {(svg: string) => Promise<Blob | null>}
 */
async function toPng(svg) {
  const image = element("img", { src: `data:image/svg+xml,${encodeURIComponent(svg)}` });
  await image.decode();
  const canvas = element("canvas", { width: 3 * image.width, height: 3 * image.height });
  canvas.getContext("2d")?.drawImage(image, 0, 0, canvas.width, canvas.height);
  return new Promise((resolve) => canvas.toBlob(resolve));
}

for (const holder of document.querySelectorAll(".table")) {
  const table = holder.querySelector("table");
  if (!table) continue;
  if (table.rows.length > 3) makeSortable(table);
  const status = element("span", { role: "status" });
  const copyOrSelect = async () => {
    try {
      await copy(table);
      status.textContent = words.copied;
    } catch {
      // A page served without HTTPS has no clipboard.
      getSelection()?.selectAllChildren(table);
      status.textContent = words.selected;
    }
    setTimeout(() => status.replaceChildren(), 5000);
  };
  addTools(holder, button(words.copy, copyOrSelect), status);
}

for (const figure of document.querySelectorAll("figure")) {
  const svg = figure.querySelector("svg");
  const picture = svg?.parentElement;
  if (!svg || !picture) continue;
  const name = figure.dataset.name ?? "figure";
  const source = () => new XMLSerializer().serializeToString(svg);
  const enlarge = button(words.enlarge, () => {
    enlarge.ariaPressed = `${figure.classList.toggle("enlarged")}`;
    picture.tabIndex = 0;
  });
  Object.assign(enlarge, { className: "enlarge", ariaPressed: "false" });
  addTools(
    figure.querySelector("figcaption") ?? figure,
    button(words.saveSvg, () => download(`${name}.svg`, new Blob([source()], { type: "image/svg+xml" }))),
    button(words.savePng, () => toPng(source()).then((png) => png && download(`${name}.png`, png))),
    enlarge,
  );

  // A finger cannot hover, so a tap writes the point's description under the picture.
  const described = element("p", { className: "point", role: "status" });
  picture.after(described);
  svg.addEventListener("click", ({ target }) => {
    const point = /** @type {Element} */ (target).closest("svg :has(> title)");
    described.textContent = point?.querySelector("title")?.textContent ?? "";
  });
}

// The contents mark the heading that was passed last.
const entries = [...document.querySelectorAll("nav li > a")];
const places = entries.map((entry) => document.getElementById(entry.getAttribute("href")?.slice(1) ?? ""));
addEventListener("scroll", () => {
  const current = places.findLastIndex((place) => place && place.getBoundingClientRect().top < innerHeight / 4);
  entries.forEach((entry, position) => (entry.ariaCurrent = position === current ? "location" : null));
});
