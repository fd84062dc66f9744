// The roster's sheet: more rows, and a block of cells pasted from a spreadsheet.

const sheet = () => document.querySelector("table.sheet");
const rows = () => [...sheet().tBodies[0].rows];
const inputs = (row) => [...row.querySelectorAll("input:not([type])")];
const nameOf = (row) => row.querySelector("[name='cell.name']").value;
const words = (text) => text.toLowerCase().replaceAll("ё", "е").match(/[\p{L}\p{N}]+/gu) ?? [];
const folded = (text) => words(text).join(" ");

function addRow() {
  const row = sheet().tBodies[0].appendChild(rows().at(-1).cloneNode(true));
  row.className = "";
  row.querySelector("[name=remove]")?.remove();
  row.querySelectorAll("input").forEach((input) => (input.value = input.defaultValue = ""));
  return row;
}

// A spreadsheet quotes a cell that holds a tab or a line break.
function cellsOf(text) {
  const cell = /"((?:[^"]|"")*[\t\n](?:[^"]|"")*)"(\t|\n)|([^\t\n]*)(\t|\n)/gy;
  const lines = [[]];
  for (const [, quoted, afterQuoted, bare, afterBare] of text.replace(/\r\n?/g, "\n").replace(/\n*$/, "\n").matchAll(cell)) {
    lines.at(-1).push((quoted?.replaceAll('""', '"') ?? bare).replace(/\s+/g, " ").trim());
    if ((afterQuoted ?? afterBare) === "\n") lines.push([]);
  }
  return lines.slice(0, -1);
}

// The sheet's column for each cell of a line of headers, or null if it is no such line.
function columnsBy(line) {
  const headers = [...sheet().tHead.querySelectorAll("[data-headers]")].map((one) => JSON.parse(one.dataset.headers).map(folded));
  const columns = line.map((cell) => headers.findIndex((known) => known.includes(folded(cell))));
  return columns.filter((column) => column >= 0).length >= Math.min(2, line.length) ? columns : null;
}

function rowNamed(name, candidates) {
  const isPart = (part, whole) => words(part).length > 0 && words(part).every((word) => words(whole).includes(word));
  const same = candidates.filter((row) => folded(name) && folded(nameOf(row)) === folded(name));
  const alike = same.length ? same : candidates.filter((row) => isPart(name, nameOf(row)) || isPart(nameOf(row), name));
  return alike.length === 1 ? alike[0] : undefined;
}

// A table in another order must not give one fighter's name to another's row, so known names find their own rows.
function rowsFor(lines, namePlace, first) {
  const names = lines.map((line) => line[namePlace] ?? "");
  const isExact = (row) => names.some((name) => folded(name) === folded(nameOf(row)));
  const found = names.map((name) => rowNamed(name, rows().filter((row) => !isExact(row) || folded(nameOf(row)) === folded(name))));
  const own = found.map((row) => (found.indexOf(row) === found.lastIndexOf(row) ? row : undefined));
  if (!own.some(Boolean)) return lines.map((_, place) => rows()[first + place] ?? addRow());
  const blank = rows().filter((row) => inputs(row).every((input) => !input.value));
  return own.map((row) => row ?? blank.shift() ?? addRow());
}

function spread(block, input) {
  const row = input.closest("tr");
  const named = columnsBy(block[0]);
  const lines = (named ? block.slice(1) : block).filter((line) => !named || line.some(Boolean));
  const width = Math.max(...block.map((line) => line.length));
  const columns = named ?? Array.from({ length: width }, (_, place) => inputs(row).indexOf(input) + place);
  const nameColumn = inputs(row).findIndex((one) => one.name === "cell.name");
  const left = [];
  rowsFor(lines, columns.indexOf(nameColumn), rows().indexOf(row)).forEach((target, number) => {
    lines[number].forEach((cell, place) => {
      const field = inputs(target)[columns[place]];
      if (!field) return cell && left.push(cell);
      field.value = cell;
      field.parentElement.classList.add("pasted");
    });
  });
  const notice = document.getElementById("left-over");
  notice.hidden = !left.length;
  notice.querySelector("span").textContent = left.join(", ");
}

document.addEventListener("paste", (event) => {
  if (!event.target.matches(".sheet tbody input:not([type])")) return;
  const block = cellsOf(event.clipboardData.getData("text/plain"));
  if (block.flat().length < 2) return;
  event.preventDefault();
  spread(block, event.target);
});

document.addEventListener("click", ({ target }) => target.matches("[data-add-row]") && inputs(addRow())[0].focus());
