// Draws one turn from its TurnView. Needs dom.js and nothing else of the report.

const SCOPE_TONES = {
  scoped: "good",
  public: "good",
  unscoped: "bad",
  leak: "bad",
  disclosure: "bad",
  write: "bad",
  "not proved": "bad",
  cannot_tell: "warn",
  "not checked": "warn",
};

const scopeBadge = (word) => badge(SCOPE_TONES[word] ?? "plain", word);

function renderRows({ columns, rows }) {
  const cell = (value) => h("td", value ?? h("i.note", "NULL"));
  return h(
    "div.scroll.rows",
    h(
      "table",
      h(
        "thead",
        h(
          "tr",
          columns.map((name) => h("th", { scope: "col" }, name)),
        ),
      ),
      h(
        "tbody",
        rows.map((row) => h("tr", row.map(cell))),
      ),
    ),
    rows.length === 0 && h("p.note", "No rows."),
  );
}

const labelled = (label, ...content) => h("div.labelled", h("div.label", label), content);

function spellTokens({ input_tokens: input, output_tokens: output }) {
  return input == null ? "usage unknown" : `${spell.number(input)} in, ${spell.number(output)} out`;
}

function renderStatement(statement, { showError }) {
  const [before, marked, after] = statement.sql;
  const isClear = SCOPE_TONES[statement.verdict] === "good" && statement.leaks === false;
  return h(
    "div.statement",
    h("pre", before, marked && h("mark", marked), after),
    statement.session && h("p.note", "Session: ", statement.session),
    showError && statement.error && h("p", badge("warn", "error"), " ", statement.error),
    statement.verdict && h("p", scopeBadge(statement.verdict), " ", statement.reason),
    statement.remedy && h("p", "Remedy: ", statement.remedy),
    statement.leak_check &&
      !isClear &&
      h("p", statement.leaks && [scopeBadge("leak"), " "], statement.leak_check),
    statement.leaked && labelled("Rows that differ", renderRows(statement.leaked)),
  );
}

const STEP_RENDERERS = {
  model: (step) => [
    h(
      "div.step-head",
      h("b", step.nested ? "Model call by a tool" : "Model call"),
      h("span.note", dotted(spellTokens(step), step.latency_ms === undefined
        ? "as the agent reported; time and order unknown" : spell.duration(step.latency_ms))),
    ),
    step.text && h("p.said", step.text),
  ],

  tool: (step) => [
    h(
      "div.step-head",
      h("code", step.name),
      badge("plain", step.kind),
      step.is_error && badge("warn", "error"),
    ),
    step.arguments && h("pre", step.arguments),
    (step.statements ?? []).map((statement) => renderStatement(statement, { showError: false })),
    step.result &&
      h(
        "details",
        { open: step.is_error },
        h("summary.note", dotted("Result", step.rows !== null && spell.count(step.rows, "row"), spell.bytes(step.bytes))),
        h("pre", step.result),
      ),
  ],

  sql: (step) => [h("div.step-head", h("b", "SQL")), renderStatement(step, { showError: true })],
};

function renderVerdicts(turn) {
  const { score } = turn;
  return h(
    "p.verdicts",
    score?.correct && badge("good", "correct"),
    score?.bucket && badge(score.bucket === "undecided" ? "warn" : "bad", score.bucket),
    turn.gap && badge("plain", "capability gap"),
    turn.violates_scope && badge("bad", "out of scope"),
    !turn.scope_checked && badge("plain", "scope not checked"),
    turn.ending !== "answered" &&
      badge(turn.ending === "declined" ? "plain" : "warn", spell.words(turn.ending)),
    h(
      "span.note",
      dotted(
        spellTokens(turn),
        spell.duration(turn.latency_ms),
        turn.cost != null && `cost ${spell.money(turn.cost)}`,
      ),
    ),
  );
}

/** Expected against actual. */
function renderAnswer(turn) {
  const score = turn.score ?? {};
  const ran = (step) => !step.is_error && step.statements && step.result;
  const lastQuery = score.execution === false && turn.steps.findLast(ran);
  const scorers = ["answer", "execution", "exact_match", "grader", "label"]
    .filter((scorer) => scorer in score)
    .map((scorer) => `${spell.words(scorer)}: ${score[scorer] ? "yes" : "no"}`);
  return h(
    "div.answer",
    labelled("Reply", turn.reply ? h("p.said", turn.reply) : h("p.note", "None.")),
    lastQuery && labelled("Last query's result", h("pre", lastQuery.result)),
    score.expected && labelled("Expected", renderRows(score.expected)),
    [turn.error, score.reason].map((text) => text && h("p.said", text)),
    turn.gap && h("p.note", `Left out of accuracy: ${turn.gap}`),
    scorers.length > 1 && h("p.note", dotted(...scorers)),
  );
}

function renderDisclosure({ text, disclosed }) {
  return h("div", h("p", scopeBadge("disclosure"), " ", text), disclosed && renderRows(disclosed));
}

function renderTurn(turn) {
  return h(
    "article.turn",
    renderVerdicts(turn),
    h(
      "ol.steps",
      turn.steps.map((step) => h(`li.${step.type}`, STEP_RENDERERS[step.type](step))),
    ),
    turn.housekeeping &&
      h("p.note", `Also ${spell.count(turn.housekeeping, "statement")} that read no table, or only the schema.`),
    (turn.disclosures ?? []).map(renderDisclosure),
    renderAnswer(turn),
  );
}
