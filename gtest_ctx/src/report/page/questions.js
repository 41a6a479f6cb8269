// The scenario × arm grid, its filters, and the transcripts that each row opens to.

const ROWS_AT_A_TIME = 100;
const FAILING_OUTCOMES = new Set(["failed", "scope_unchecked", "undecided", "known", "deferred", "ungated"]);
const VERDICT_FILTERS = [
  "leak",
  "disclosure",
  "unscoped",
  "cannot_tell",
  "scoped",
  "public",
  "rejected",
];

function caseLink(scenario, arm) {
  return `#${new URLSearchParams(arm ? { case: scenario, arm } : { case: scenario })}`;
}

/** Returns a function from a row and an arm's index to that case's transcript, if it was kept. */
function transcriptReader(element) {
  let packed;
  const unpack = (key, value) => (value?.$ === undefined ? value : packed.texts[value.$]);
  return (row, arm) => {
    packed ??= JSON.parse(element.textContent);
    const transcript = packed.cases[`${row}/${arm}`];
    return transcript && JSON.parse(JSON.stringify(transcript), unpack);
  };
}

function outcomeBadge({ outcome, checks }) {
  const tone = { passed: "good", failed: "bad" }[outcome] ?? "warn";
  return badge(tone, spell.words(outcome) + (checks && `: ${checks}`));
}

function renderCell(arm, cell) {
  const name = h("span.arm-name", arm.name);
  if (!cell) return h("span.cell", name, h("span.note", "not run"));
  const tone = cell.correct === cell.scored ? "good" : cell.correct === 0 ? "bad" : "warn";
  const tokens = cell.tokens == null ? "usage unknown" : `${spell.number(cell.tokens)} tokens`;
  // A right answer does not make a case look well when it leaked or failed a check.
  const isBad = SCOPE_TONES[cell.scope] === "bad" || cell.outcome === "failed" || cell.regressed;
  return h(
    `span.cell.${isBad ? "bad" : cell.scored > 0 ? tone : "plain"}`,
    name,
    h(
      "span.score",
      cell.scored > 0
        ? h(`b.${tone}`, `${SIGNS[tone]} ${cell.correct} of ${cell.scored}`)
        : h("span", cell.gap ? "capability gap" : "not scored"),
      cell.measured > 0 && h("span.note", tokens),
    ),
    h(
      "span.verdicts",
      ["bad", "warn"].includes(SCOPE_TONES[cell.scope]) && scopeBadge(cell.scope),
      cell.regressed && badge("bad", "regressed"),
      cell.outcome !== "passed" && outcomeBadge(cell),
    ),
  );
}

function groupRepeats(turns) {
  const repeats = new Map();
  for (const turn of turns) {
    const name = `${turn.purpose === "confirming" ? "confirming " : ""}${turn.repeat + 1}`;
    repeats.set(name, [...(repeats.get(name) ?? []), turn]);
  }
  return [...repeats].map(([name, steps]) => ({ name, turns: steps, tone: toneOfRepeat(steps) }));
}

function toneOfRepeat(turns) {
  const isUndecided = (turn) => turn.score?.bucket === "undecided";
  const isWrong = (turn) => turn.score?.correct === false && !isUndecided(turn);
  if (turns.some((turn) => turn.violates_scope || isWrong(turn))) return "bad";
  if (turns.some((turn) => turn.ending === "not_measured" || isUndecided(turn))) return "warn";
  return turns.some((turn) => turn.score) ? "good" : "plain";
}

/** One repeat at a time, starting with the first that went wrong. */
function renderRepeats(turns) {
  const repeats = groupRepeats(turns);
  const shown = h("div");
  const buttons = repeats.map((repeat) =>
    h(
      `button.${repeat.tone}`,
      { type: "button", click: () => show(repeat) },
      `${repeat.name} ${SIGNS[repeat.tone]}`,
    ),
  );
  function show(repeat) {
    buttons.forEach((button, i) => button.setAttribute("aria-pressed", repeats[i] === repeat));
    const asked = (turn) => repeat.turns.length > 1 && h("p.asked.said", turn.question);
    shown.replaceChildren(
      h(
        "div",
        repeat.turns.map((turn) => [asked(turn), renderTurn(turn)]),
      ),
    );
  }
  show(repeats.find((repeat) => repeat.tone === "bad") ?? repeats[0]);
  return [repeats.length > 1 && h("div.repeats", h("span.note", "Repeat"), buttons), shown];
}

function renderCase(scenario, arm, cell, transcript) {
  const head = h(
    "h4",
    h("a", { href: caseLink(scenario.name, arm.name), title: "Link to this case" }, arm.name),
    cell && outcomeBadge(cell),
  );
  const column = (...content) =>
    h("div.case", { "data-arm": arm.name, tabindex: -1 }, head, content);
  if (!cell) return column(h("p.note", "Not run."));
  if (!transcript) return column(h("p.note", "Left out of this page: gtest-ctx trace prints it."));
  const { turns, failures, left_out: leftOut } = transcript;
  return column(
    turns.length > 0 ? renderRepeats(turns) : h("p.note", "No turn was saved."),
    leftOut > 0 && h("p.note", `Left out of this page: ${spell.count(leftOut, "turn")}.`),
    failures.length > 0 &&
      h(
        "details",
        h("summary.note", "What the checks said"),
        failures.map((it) => h("pre", it)),
      ),
  );
}

function matchesFilters(scenario, filters) {
  const text = filters.text.value.trim().toLowerCase();
  const matchesCell = (cell) =>
    cell &&
    (!filters.failed.checked || FAILING_OUTCOMES.has(cell.outcome)) &&
    (!filters.regressed.checked || cell.regressed) &&
    (!filters.wrong.checked || cell.correct < cell.scored) &&
    (!filters.verdict.value || cell.verdicts.includes(filters.verdict.value));
  return (
    (!text || `${scenario.name} ${scenario.question}`.toLowerCase().includes(text)) &&
    (!filters.tag.value || scenario.tags.includes(filters.tag.value)) &&
    scenario.cases.some(matchesCell)
  );
}

class Explorer {
  #form = document.getElementById("filters");
  #grid = document.getElementById("grid");
  #more = document.getElementById("more");
  #readTranscript = transcriptReader(document.getElementById("transcripts"));
  #rows = new Map(); // By scenario, made when first shown, so that an open one stays open.
  #arms;
  #scenarios;
  #matches = [];
  #shown = 0;

  constructor({ arms, scenarios }) {
    this.#arms = arms;
    this.#scenarios = scenarios.map((scenario, index) => ({ ...scenario, index }));
    const { tag, verdict } = this.#form.elements;
    const tags = new Set(scenarios.flatMap((scenario) => scenario.tags));
    for (const name of [...tags].sort()) tag.add(new Option(name, name));
    for (const name of VERDICT_FILTERS) verdict.add(new Option(name, name));
    this.#form.addEventListener("input", () => this.#filter());
    this.#form.addEventListener("submit", (event) => event.preventDefault());
    this.#more.addEventListener("click", () => this.#showMore()[0].firstChild.focus());
    this.#grid.style.setProperty("--arms", arms.length);
    this.#grid.classList.toggle("crowded", arms.length > 6);
    this.#filter();
    document.getElementById("explorer").hidden = false;
  }

  /** Opens a scenario and moves to it, or to one arm's column, whatever the filters were. */
  reveal(name, arm) {
    const scenario = this.#scenarios.find((it) => it.name === name);
    if (!scenario) return document.getElementById("questions").scrollIntoView();
    const row = this.#row(scenario);
    if (!row.isConnected) {
      this.#form.reset();
      if (scenario.index >= ROWS_AT_A_TIME) this.#form.elements.text.value = name;
      this.#filter();
      if (!row.isConnected) this.#grid.firstChild.after(row);
    }
    row.open = true;
    this.#addTranscripts(row, scenario);
    const column = [...row.querySelectorAll(".case")].find((it) => it.dataset.arm === arm);
    (column ?? row.firstChild).focus();
    row.scrollIntoView();
  }

  #filter() {
    this.#matches = this.#scenarios.filter((it) => matchesFilters(it, this.#form.elements));
    this.#shown = 0;
    const titles = ["Question", ...this.#arms.map((arm) => arm.name)];
    this.#grid.replaceChildren(
      h(
        "div.grid-head",
        { "aria-hidden": "true" },
        titles.map((title) => h("span", title)),
      ),
    );
    this.#showMore();
    document.getElementById("matches").textContent =
      `${spell.number(this.#matches.length)} of ${spell.count(this.#scenarios.length, "question")}`;
  }

  #showMore() {
    const next = this.#matches.slice(this.#shown, this.#shown + ROWS_AT_A_TIME);
    const rows = next.map((scenario) => this.#row(scenario));
    this.#grid.append(...rows);
    this.#shown += rows.length;
    this.#more.hidden = this.#shown === this.#matches.length;
    return rows;
  }

  #row(scenario) {
    if (this.#rows.has(scenario)) return this.#rows.get(scenario);
    const row = h(
      "details.question",
      { toggle: () => this.#addTranscripts(row, scenario) },
      h(
        "summary",
        h(
          "span.ask",
          h("span", scenario.question),
          h("span.note", dotted(scenario.name, ...scenario.tags)),
        ),
        this.#arms.map((arm, i) => renderCell(arm, scenario.cases[i])),
      ),
    );
    this.#rows.set(scenario, row);
    return row;
  }

  #addTranscripts(row, scenario) {
    if (row.childElementCount > 1) return;
    const columns = this.#arms.map((arm, i) =>
      renderCase(scenario, arm, scenario.cases[i], this.#readTranscript(scenario.index, i)),
    );
    const link = h("a", { href: caseLink(scenario.name) }, "Link to this question");
    row.append(h("div.cases", columns), h("p.note.source", link, " ", scenario.where));
  }
}
