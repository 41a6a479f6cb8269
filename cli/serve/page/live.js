// The conversation: asks the server, and hands what comes back to the exchange's view.

const byId = (id) => document.getElementById(id);

const SUGGESTIONS_AT_FIRST = 8;

// Not a cookie, which the browser would also send to every other port of this machine.
const AUTHORIZATION = { Authorization: `Bearer ${new URLSearchParams(location.search).get("token")}` };

/** Yields each line of a streamed comparison. */
async function* compare(request, signal) {
  const response = await fetch("/api/compare", {
    method: "POST",
    headers: { ...AUTHORIZATION, "Content-Type": "application/json" },
    body: JSON.stringify({ ...request, stream: true }),
    signal,
  });
  if (!response.ok) throw new Error((await response.json()).error);
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  let rest = "";
  for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
    const lines = (rest + chunk.value).split("\n");
    rest = lines.pop();
    yield* lines.map((line) => JSON.parse(line));
  }
}

const SERVER_GONE = "The server did not answer. Is gtest-ctx serve still running?";
const describeFailure = (error) => (error instanceof TypeError ? SERVER_GONE : error.message);

class LivePage {
  #suite;
  #field;
  #last = null; // The open conversation's latest comparison.
  #running = null; // Aborts the question under way.

  constructor(suite) {
    this.#suite = suite;
    this.#field = byId(suite.limited ? "offered" : "typed");
    byId(suite.limited ? "typed" : "offered").remove();
    if (suite.limited) {
      for (const { question, scenario } of suite.questions) {
        this.#field.add(new Option(question, scenario));
      }
    }
    byId("hint").textContent = suite.limited ?? WHY_IN_TURN;
    byId("welcome").append(this.#renderWelcome());
    byId("clear").addEventListener("click", () => this.#clear());
    byId("composer").addEventListener("submit", (event) => {
      event.preventDefault();
      this.#submit();
    });
    byId("typed")?.addEventListener("keydown", (event) => {
      if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
      event.preventDefault();
      byId("composer").requestSubmit();
    });
    byId("composer").hidden = false;
    this.#clear();
  }

  #renderWelcome() {
    const { arms, questions, limited, provenance, warnings } = this.#suite;
    const suggestion = (it) =>
      h("button.suggestion", { type: "button", click: () => this.#ask(it) }, it.question);
    const list = h("div.suggestions", questions.slice(0, SUGGESTIONS_AT_FIRST).map(suggestion));
    const showAll = ({ target }) => {
      for (const it of questions.slice(SUGGESTIONS_AT_FIRST)) list.append(suggestion(it));
      list.children[SUGGESTIONS_AT_FIRST].focus();
      target.remove();
    };
    return h(
      "div",
      h("h2", `One question, ${spell.count(arms.length, "way")} to reach the data`),
      h(
        "p.verdicts",
        arms.map((arm) => badge("plain", arm.name)),
      ),
      h("p", WHY_IN_TURN, " ", provenance),
      warnings.map((warning) => h("p.problem.warn", warning)),
      questions.length > 0
        ? h("div.label", limited ? "Questions that can be answered" : "From the suite")
        : limited && h("p.problem.warn", "No question is held for all of these arms. Try --arms."),
      list,
      questions.length > SUGGESTIONS_AT_FIRST &&
        h("button", { type: "button", click: showAll }, `Show all ${questions.length}`),
    );
  }

  async #submit() {
    if (this.#running) return;
    if (this.#suite.limited) return this.#ask(this.#suite.questions[this.#field.selectedIndex]);
    const question = this.#field.value.trim();
    if (!question) return;
    this.#field.value = "";
    const conversation = this.#last?.can_follow_up ? this.#last.conversation : null;
    const wasAnswered = await this.#ask({ question, conversation });
    if (!wasAnswered) this.#field.value ||= question;
  }

  /** Returns whether the server saw the question through. */
  async #ask(request) {
    if (this.#running) return false;
    const isFollowUp = Boolean(request.conversation);
    if (!isFollowUp) this.#forget();
    if (!isFollowUp && this.#suite.limited) this.#field.value = request.scenario;
    const running = (this.#running = new AbortController());
    const view = new ExchangeView(request.question, this.#suite.arms, { isFollowUp });
    document.querySelector(".next")?.remove();
    byId("thread").append(view.element);
    this.#refresh();
    view.element.scrollIntoView();
    try {
      this.#last = await this.#follow(compare(request, running.signal), view);
      const { next_question: question, conversation, scenario } = this.#last;
      view.finish(this.#last, () => this.#ask({ question, conversation, scenario }));
      byId("status").textContent = "The arms have finished.";
      return true;
    } catch (error) {
      if (running.signal.aborted) return false;
      this.#forget();
      view.fail(describeFailure(error));
      return false;
    } finally {
      if (this.#running === running) this.#running = null;
      this.#refresh();
    }
  }

  async #follow(events, view) {
    for await (const event of events) {
      if (event.event === "done") return event;
      if (event.event === "error") throw new Error(event.error);
      if (event.event === "started") byId("status").textContent = `${event.arm} is answering.`;
      view.show(event);
    }
    throw new Error(SERVER_GONE);
  }

  #forget() {
    if (!this.#last) return;
    // Should this fail, the server drops the conversation once enough newer ones are open.
    const address = `/api/conversations/${this.#last.conversation}`;
    fetch(address, { method: "DELETE", headers: AUTHORIZATION }).catch(() => {});
    this.#last = null;
  }

  #clear() {
    this.#running?.abort();
    this.#running = null;
    this.#forget();
    byId("thread").replaceChildren();
    this.#refresh();
  }

  #refresh() {
    const isEmpty = byId("thread").childElementCount === 0;
    byId("welcome").hidden = !isEmpty;
    byId("clear").disabled = isEmpty;
    byId("clear").textContent = this.#running ? "Stop and clear" : "Clear";
    byId("ask").setAttribute("aria-disabled", Boolean(this.#running));
    this.#field.placeholder = this.#last?.can_follow_up
      ? "Ask a follow-up"
      : `Ask a question${isEmpty ? "" : " in a new conversation"}`;
    // The control that was used may be gone. On a phone, focus would raise the keyboard.
    const active = document.activeElement;
    const isLost = active === document.body || active.disabled || !active.offsetParent;
    if (isLost && matchMedia("(pointer: coarse)").matches === false) this.#field.focus();
  }
}

function offerDarkTheme() {
  const press = (isDark) => byId("theme").setAttribute("aria-pressed", isDark);
  press(matchMedia("(prefers-color-scheme: dark)").matches);
  byId("theme").addEventListener("click", () => {
    const wasDark = byId("theme").getAttribute("aria-pressed") === "true";
    document.documentElement.style.colorScheme = wasDark ? "light" : "dark";
    press(!wasDark);
  });
}

function showHeading({ suite, subject, model, origin, provenance }) {
  const sources = { live: model, replay: `replay of ${model}`, script: "scripted model" };
  document.title = `${suite} · gtest_ctx`;
  byId("suite").textContent = suite;
  fill(byId("facts"), { title: provenance }, [
    model !== "none" && badge("plain", sources[origin]),
    origin === "script" && h("span.note", "tokens are estimates"),
    subject ? h("span.note.who", `signed in as ${subject}`) : badge("warn", "scope not configured"),
  ]);
}

async function startLivePage() {
  offerDarkTheme();
  try {
    const suite = await (await fetch("/api/suite", { headers: AUTHORIZATION })).json();
    showHeading(suite);
    startSidebar(suite);
    new LivePage(suite);
  } catch (error) {
    byId("thread").append(h("p.problem.bad", { role: "alert" }, describeFailure(error)));
  }
}

startLivePage();
