// The charts. Each shows figures that a table beside it also gives.

/** Over measured turns, so that an outage does not make an arm look cheap. */
function perTurn({ measured }, ...figures) {
  if (measured.turns === 0 || measured[figures[0]] == null) return null;
  return figures.reduce((sum, figure) => sum + measured[figure], 0) / measured.turns;
}

const inputPerTurn = (arm) => perTurn(arm, "input_tokens");
const tokensPerTurn = (arm) => perTurn(arm, "input_tokens", "output_tokens");
const costPerTurn = (arm) => perTurn(arm, "cost");

function spellInterval([low, high]) {
  return `${spell.percent(low)} to ${spell.percent(high)}`;
}

/** Arms are set side by side on the scenarios that all were scored on, where there are any. */
function comparableAccuracy(arms) {
  const hasCommon = arms.every((arm) => arm.accuracy.common.scored > 0);
  const isNarrower = arms.some(({ accuracy }) => accuracy.common.scored !== accuracy.scored);
  return {
    of: (arm) => (hasCommon ? arm.accuracy.common : arm.accuracy),
    basis: !isNarrower ? "" : hasCommon ? " on common scenarios" : " on its own scenarios",
  };
}

const INPUT_PARTS = Object.entries({
  system: "System prompt",
  schemas: "Tool schemas",
  conversation: "Conversation",
  inspection: "Inspection results",
  retrieval: "Retrieval results",
});

function drawTokens(arms) {
  const known = arms.filter((arm) => arm.input_split && arm.input_tokens > 0 && inputPerTurn(arm));
  if (known.length === 0) return null;
  const longest = Math.max(...known.map(inputPerTurn));
  const segment = (arm, [part, title]) => {
    const tokens = (inputPerTurn(arm) * arm.input_split[part]) / arm.input_tokens;
    const style = `width: ${(100 * tokens) / longest}%`;
    return (
      tokens > 0 && h(`span.part.${part}`, { style, title: `${title}: ${spell.number(tokens)}` })
    );
  };
  const bar = (arm) => [
    h("b", arm.name),
    h(
      "div.bar",
      { "aria-hidden": "true" },
      INPUT_PARTS.map((part) => segment(arm, part)),
    ),
    h("span.figure", spell.number(inputPerTurn(arm))),
  ];
  return h(
    "figure",
    h("figcaption", "Input tokens per turn"),
    h("div.bars", known.map(bar)),
    h(
      "div.legend",
      INPUT_PARTS.map(([part, title]) => h("span", h(`i.part.${part}`), title)),
    ),
  );
}

/** Round values from zero to just past `highest`. */
function ticksTo(highest, most) {
  const unit = 10 ** Math.floor(Math.log10(highest / most));
  const step = unit * [1, 2, 5, 10].find((times) => highest / (unit * times) <= most);
  return Array.from({ length: Math.floor(highest / step) + 2 }, (_, i) => i * step);
}

const LABEL_ROOM = 120;

/** Gives each point a `labelY` that keeps its label clear of those placed before it. */
function placeLabels(points) {
  const placed = [];
  for (const point of [...points].sort((a, b) => a.y - b.y)) {
    point.labelY = point.y;
    for (const other of placed) {
      const isNear =
        Math.abs(other.x - point.x) < 2 * LABEL_ROOM && Math.abs(other.labelY - point.labelY) < 16;
      if (isNear) point.labelY = other.labelY + 16;
    }
    placed.push(point);
  }
}

function drawAccuracy(arms, room) {
  const accuracy = comparableAccuracy(arms);
  const scored = arms.filter((arm) => accuracy.of(arm).scored > 0 && tokensPerTurn(arm) > 0);
  if (scored.length === 0) return null;
  const priced = scored.every((arm) => costPerTurn(arm) > 0);
  const [costOf, spellCost, costTitle] = priced
    ? [costPerTurn, spell.money, "cost per turn"]
    : [tokensPerTurn, spell.number, "tokens per turn"];

  const width = Math.max(260, room - 34);
  const [left, right, top, bottom] = [44, width - 24, 14, 234];
  const ticks = ticksTo(Math.max(...scored.map(costOf)), width < 480 ? 3 : 6);
  const x = (cost) => left + ((right - left) * cost) / ticks.at(-1);
  const y = (rate) => bottom - (bottom - top) * rate;
  const points = scored.map((arm) => {
    const { correct, scored: all, interval } = accuracy.of(arm);
    return { arm, interval, rate: correct / all, x: x(costOf(arm)), y: y(correct / all) };
  });
  placeLabels(points);

  const text = (attributes, anchor, words) =>
    svg("text", { ...attributes, "text-anchor": anchor }, words);
  const drawPoint = (point) => {
    const [low, high] = point.interval.map(y);
    const isCrowded = (other) => other.x > point.x && other.x < point.x + LABEL_ROOM;
    const fitsLeft = point.x > left + LABEL_ROOM;
    const side = fitsLeft && (point.x > right - LABEL_ROOM || points.some(isCrowded)) ? -1 : 1;
    const caps = `M${point.x - 5} ${low}h10M${point.x - 5} ${high}h10`;
    return svg(
      "g",
      { class: "point" },
      svg("title", {}, `${point.arm.name}: ${spellInterval(point.interval)}`),
      svg("path", { d: `M${point.x} ${low}V${high}${caps}` }),
      svg("circle", { cx: point.x, cy: point.y, r: 5.5 }),
      text(
        { x: point.x + 11 * side, y: point.labelY + 4 },
        side > 0 ? "start" : "end",
        `${point.arm.name} ${spell.percent(point.rate)}`,
      ),
    );
  };
  const caption = `Accuracy${accuracy.basis} against ${costTitle}, with 95% intervals`;
  const height = bottom + 44;
  return h(
    "figure",
    h("figcaption", caption),
    svg(
      "svg",
      { width, viewBox: `0 0 ${width} ${height}`, role: "img", "aria-label": caption },
      [0, 0.25, 0.5, 0.75, 1].map((rate) => [
        svg("path", { class: "rule", d: `M${left} ${y(rate)}H${right}` }),
        text({ x: left - 8, y: y(rate) + 4 }, "end", spell.percent(rate)),
      ]),
      ticks.map((tick) => text({ x: x(tick), y: bottom + 20 }, "middle", spellCost(tick))),
      text({ x: (left + right) / 2, y: bottom + 39 }, "middle", costTitle),
      points.map(drawPoint),
    ),
  );
}

const CHARTS = { tokens: drawTokens, accuracy: drawAccuracy };

function drawCharts(arms) {
  for (const place of document.querySelectorAll("[data-chart]")) {
    place.replaceChildren(CHARTS[place.dataset.chart](arms, place.clientWidth) ?? "");
  }
}
