/**
 * The milliseconds in each unit of time.
 * @type {Record<string, number>}
 */
const units = { ms: 1, s: 1e3, min: 60e3, h: 3600e3 };

/**
 * Returns the first number in a cell, scaled by its unit, or NaN. A count of sessions, such as n=3, is not the cell's figure.
 * @param {Element} cell
 */
function numberIn(cell) {
  const match = cell.textContent.replaceAll(/[,$]|n=\d+/g, "").match(/(-?\d+(?:\.\d+)?) ?([a-z]*)/i);
  return match ? Number(match[1]) * (units[match[2]] ?? 1) : NaN;
}

/**
 * A cell sorts by its first number. One without a number comes last, and labels sort as text.
 * @param {Element} a
 * @param {Element} b
 * @param {number} sign 1 for rising order, -1 for falling.
 */
function compare(a, b, sign) {
  if (a.classList.contains("label")) return sign * a.textContent.localeCompare(b.textContent, "en", { numeric: true });
  const x = numberIn(a);
  const y = numberIn(b);
  if (isNaN(x) || isNaN(y)) return Number(isNaN(x)) - Number(isNaN(y));
  return sign * (x - y);
}

for (const table of document.querySelectorAll("table")) {
  const heads = table.querySelectorAll("th");
  const body = table.tBodies[0];
  for (const head of heads) {
    head.querySelector(".sort")?.addEventListener("click", () => {
      const rising = head.ariaSort !== "ascending";
      for (const other of heads) other.ariaSort = null;
      head.ariaSort = rising ? "ascending" : "descending";
      const rows = [...body.rows].sort((a, b) => compare(a.cells[head.cellIndex], b.cells[head.cellIndex], rising ? 1 : -1));
      for (const row of rows) body.append(row);
    });
  }
}

for (const button of document.querySelectorAll(".save")) {
  button.addEventListener("click", () => {
    const chart = /** @type {Element} */ (button.previousElementSibling);
    const svg = new XMLSerializer().serializeToString(chart);
    const href = URL.createObjectURL(new Blob([svg], { type: "image/svg+xml" }));
    Object.assign(document.createElement("a"), { href, download: "jevbench-chart.svg" }).click();
  });
}

/**
 * Returns one of the sweep's sliders or outputs.
 * @param {string} id
 */
function field(id) {
  return /** @type {HTMLInputElement | HTMLOutputElement} */ (document.getElementById(id));
}

/**
 * Shows the figures for the sliders' positions.
 * @param {number[][]} points Three figures in thousandths for each pair of positions. A negative one is unknown.
 */
function showSweep(points) {
  for (const id of ["result", "call"]) {
    const threshold = (Number(field(id).value) / 100).toFixed(2);
    field(`${id}-value`).value = threshold;
    field(id).ariaValueText = threshold;
  }
  const point = points[Number(field("result").value) * 101 + Number(field("call").value)];
  for (const [i, id] of ["reduction", "miss", "bound"].entries()) {
    field(id).value = point[i] < 0 ? "an unknown share" : (point[i] / 10).toFixed(1) + "%";
  }
}

const sweep = document.getElementById("sweep");
const pointsScript = document.getElementById("points");
if (sweep && pointsScript) {
  const points = JSON.parse(pointsScript.textContent);
  sweep.addEventListener("input", () => showSweep(points));
  // After Back, a browser may put the sliders where they were, with no input event.
  window.addEventListener("pageshow", () => showSweep(points));
  showSweep(points);
}
