// Turns the first use of each term in a section into a button that shows its meaning.

/**
 * Returns what matches a term or its plural as a whole word, and not as part of a file's name, a flag or a longer name.
 * @param {HTMLElement} entry An entry of the glossary.
 */
function patternOf(entry) {
  const forms = (entry.dataset.forms ?? "").replaceAll(/[+[\]]/g, "\\$&").replaceAll(",", "|");
  return new RegExp(`(?<![\\w+.-])(${forms})s?(?![\\w+-]|\\.\\w)`, "i");
}

/**
 * Reports whether an element is a column's heading, or a cell in a column of strategies. An everyday word is a term only there.
 * @param {Element} element
 */
function holdsNames(element) {
  if (!(element instanceof HTMLTableCellElement)) return false;
  const heading = element.closest("table")?.rows[0].cells[element.cellIndex];
  return element === heading ? element.cellIndex > 0 : heading?.textContent === "strategy";
}

/**
 * Returns the range of the first match in the elements' own text, or null.
 * @param {Element[]} elements
 * @param {RegExp} pattern
 */
function firstMatch(elements, pattern) {
  for (const element of elements) {
    for (const node of element.childNodes) {
      const match = node instanceof Text && pattern.exec(node.data);
      if (!match) continue;
      const range = new Range();
      range.setStart(node, match.index);
      range.setEnd(node, match.index + match[0].length);
      return range;
    }
  }
  return null;
}

/**
 * Keeps a button on one line with the punctuation around it. A browser would break the line at either side.
 * @param {HTMLButtonElement} button
 */
function joinToPunctuation(button) {
  const { previousSibling: before, nextSibling: after } = button;
  if (!(before instanceof Text && after instanceof Text)) return;
  const range = new Range();
  range.setStart(before, before.data.search(/\(?$/));
  range.setEnd(after, after.data.match(/^('s|[),.:;])*/)?.[0].length ?? 0);
  range.surroundContents(Object.assign(document.createElement("span"), { className: "unbroken" }));
}

/**
 * Makes a range of text a button that opens an entry of the glossary just below it.
 * @param {Range} range
 * @param {HTMLElement} entry
 */
function explain(range, entry) {
  const meaning = Object.assign(document.createElement("dl"), { className: "meaning", popover: "auto" });
  meaning.append(entry.cloneNode(true));
  document.body.append(meaning);

  const button = Object.assign(document.createElement("button"), { className: "term", type: "button" });
  range.surroundContents(button);
  joinToPunctuation(button);
  button.popoverTargetElement = meaning;
  button.ariaDescription = entry.querySelector("dd")?.textContent ?? null;
  button.addEventListener("click", () => {
    const box = button.getBoundingClientRect();
    const isLow = box.bottom > innerHeight * 0.7;
    meaning.style.top = `${scrollY + (isLow ? box.top : box.bottom)}px`;
    meaning.style.translate = isLow ? "0 -100%" : "";
    meaning.style.left = `max(1rem, min(${box.left}px, 100vw - 24rem))`;
  });
}

// Each list has the elements of a section in which a term is explained once: its sentences, its headings or its row names.
const passages = [...document.querySelectorAll("section")].flatMap((section) => [
  [...section.querySelectorAll("h2, :scope > p")],
  [...section.querySelectorAll("th")],
  [...section.querySelectorAll("td.label")],
]);

for (const entry of /** @type {NodeListOf<HTMLElement>} */ (document.querySelectorAll("#glossary dl > div"))) {
  const pattern = patternOf(entry);
  let isUsed = false;
  for (const elements of passages) {
    const range = firstMatch("everyday" in entry.dataset ? elements.filter(holdsNames) : elements, pattern);
    if (!range) continue;
    explain(range, entry);
    isUsed = true;
  }
  if (!isUsed) entry.remove();
}
