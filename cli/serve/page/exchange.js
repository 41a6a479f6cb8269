// One question, and a column for each arm's answer. The turn itself is drawn by the report's code.

const totalTokens = (turn) =>
  turn.input_tokens == null ? null : turn.input_tokens + turn.output_tokens;

const WHY_IN_TURN =
  "The arms answer one after the other, so that none slows another and their latencies compare.";

/** Each scope verdict of the turn once. A good one is left out when it is not the whole story. */
function scopeBadges(turn) {
  const statements = turn.steps.flatMap((step) => step.statements ?? [step]);
  const found = statements.flatMap((it) => [it.verdict, it.leaks && "leak"]);
  const words = [...new Set([...found, turn.disclosures && "disclosure"].filter(Boolean))];
  const doubts = words.filter((word) => SCOPE_TONES[word] !== "good");
  return (doubts.length > 0 ? doubts : words).map(scopeBadge);
}

class ArmColumn {
  #state = h("span.state.note", "waiting for its turn");
  #body = h("div");
  #bar = h("i");
  turn = null;

  constructor({ name, external, notes }) {
    this.element = h(
      "section.column.waiting",
      { "aria-label": name },
      h("div.column-head", h("h3", name), external && badge("warn", "external"), this.#state),
      this.#body,
      notes.map((note) => h("p.note", note)),
    );
  }

  #become(state, ...words) {
    this.element.className = `column ${state}`;
    this.#state.replaceChildren(...words);
  }

  start() {
    this.#become("running", "answering");
  }

  showSteps(steps) {
    const items = steps.map((step) => h(`li.${step.type}`, STEP_RENDERERS[step.type](step)));
    this.#body.replaceChildren(h("div.turn", h("ol.steps", items)));
  }

  finish(turn) {
    this.turn = turn;
    this.#become("finished", ...scopeBadges(turn));
    const figure = (value, caption) => h("div", h("strong", value), h("span.note", caption));
    const figures = [
      h(
        "div.figures",
        figure(spell.number(totalTokens(turn)), "tokens"),
        figure(spell.duration(turn.latency_ms), "latency"),
        figure(spell.number(turn.model_calls), "model calls"),
        figure(spell.number(turn.rows), "rows read"),
      ),
      h("div.meter", { "aria-hidden": "true" }, this.#bar),
    ];
    const drawn = renderTurn(turn);
    // Side by side, the replies should be level, however many steps each took.
    drawn.querySelector(".steps").before(drawn.querySelector(".answer"));
    this.#body.replaceChildren(...(turn.ending === "not_measured" ? [] : figures), drawn);
  }

  scaleTo(mostTokens) {
    this.#bar.style.width = `${(100 * totalTokens(this.turn)) / mostTokens}%`;
  }

  abandon() {
    if (!this.turn) this.#become("waiting", "no answer");
  }
}

/** Shows the YAML too, for when the browser withholds the clipboard. */
function scenarioCopier(yaml) {
  const said = h("p.note", { role: "status" });
  const text = h("pre", { tabindex: 0 }, yaml);
  const panel = h("div.copied", { hidden: true }, said, text);
  async function copy() {
    panel.hidden = false;
    try {
      await navigator.clipboard.writeText(yaml);
      said.textContent = "Copied. Paste it under scenarios: in the suite, and give it a truth.";
    } catch {
      getSelection().selectAllChildren(text);
      said.textContent = "Copy this, paste it under scenarios: in the suite, and give it a truth.";
    }
    panel.scrollIntoView({ block: "nearest" });
  }
  return { button: h("button.copy", { type: "button", click: copy }, "Copy as scenario"), panel };
}

class ExchangeView {
  #columns;
  #caption = h("p.note", WHY_IN_TURN);
  #tools = h("div.tools");

  constructor(question, arms, { isFollowUp }) {
    this.#columns = new Map(arms.map((arm) => [arm.name, new ArmColumn(arm)]));
    this.element = h(
      `article.exchange.${isFollowUp ? "follow-up" : "opening"}`,
      h("div.label", isFollowUp ? "Follow-up" : "New conversation"),
      h("h2.said", question),
      this.#caption,
      h(
        "div.columns",
        [...this.#columns.values()].map((column) => column.element),
      ),
      this.#tools,
    );
  }

  /** Takes a `started`, `steps` or `finished` event. */
  show({ event, arm, steps, turn }) {
    const column = this.#columns.get(arm);
    if (event === "started") column.start();
    if (event === "steps") column.showSteps(steps);
    if (event !== "finished") return;
    column.finish(turn);
    const finished = [...this.#columns.values()].filter((it) => it.turn);
    const most = Math.max(1, ...finished.map((it) => totalTokens(it.turn)));
    for (const it of finished) it.scaleTo(most);
  }

  /** `askNext` asks the scenario's next question. */
  finish(comparison, askNext) {
    const { scenario, subject, next_question: next } = comparison;
    const isScored = comparison.arms.some((turn) => turn.score);
    this.#caption.textContent = dotted(
      subject && `Asked as ${subject}`,
      scenario && `scenario ${scenario}`,
      isScored ? "scored against its truth" : "not scored",
    );
    const copier = scenarioCopier(comparison.scenario_yaml);
    fill(this.#tools, {}, [
      next && h("button.next", { type: "button", click: askNext }, `Follow up: ${next}`),
      copier.button,
      h("span.note", "Saved: ", h("code", comparison.trace_command)),
      copier.panel,
    ]);
    for (const column of this.#columns.values()) column.abandon();
  }

  fail(why) {
    this.#caption.replaceWith(h("p.problem.bad.said", { role: "alert" }, why));
    for (const column of this.#columns.values()) column.abandon();
  }
}
