// The tables that the arms can read, and the glossary's terms.

function renderTableEntry(table) {
  const column = ({ name, type }) =>
    h("li", h("code", name), h("span.note", dotted(name === table.owner_column && "owner", type)));
  return h(
    "details.entry",
    h("summary", h("code", table.name), table.scope && h("span.note", table.scope)),
    table.comment && h("p.note", table.comment),
    h("ul", table.columns.map(column)),
  );
}

function renderTermEntry({ name, definition, synonyms }) {
  return h(
    "details.entry",
    h("summary", h("span", name)),
    h("p", definition),
    synonyms.length > 0 && h("p.note", `Also: ${synonyms.join(", ")}`),
  );
}

function startSidebar({ tables, terms }) {
  const list = (id, entries, none) =>
    document.getElementById(id).append(h("div", entries.length > 0 ? entries : h("p.note", none)));
  list("tables", tables.map(renderTableEntry), "The arms can read no table.");
  list("terms", terms.map(renderTermEntry), "No arm has a glossary.");

  document.getElementById("find").addEventListener("input", ({ target }) => {
    const wanted = target.value.trim().toLowerCase();
    for (const entry of document.querySelectorAll(".entry")) {
      entry.hidden = !entry.textContent.toLowerCase().includes(wanted);
      entry.open = wanted !== "" && !entry.hidden;
    }
  });
  const button = document.getElementById("browse");
  button.addEventListener("click", () => {
    const isOpen = document.body.classList.toggle("browsing");
    button.setAttribute("aria-expanded", isOpen);
  });
}
