// Building elements and spelling figures. Text only ever enters the page as a text node.
"use strict";

function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") node.addEventListener(name, value);
    else if (name === "style") node.style.cssText = value;
    else if (value != null && value !== false) node.setAttribute(name, value);
  }
  node.append(...children.flat(Infinity).filter((child) => child || child === 0));
  return node;
}

/** h("p.note", {id: "x", click: handler}, "text", child). Attributes are optional. */
function h(selector, ...rest) {
  const [tag, ...classes] = selector.split(".");
  const node = document.createElement(tag);
  node.classList.add(...classes.filter(Boolean));
  const attributes = rest[0]?.constructor === Object ? rest.shift() : {};
  return fill(node, attributes, rest);
}

function svg(tag, attributes, ...children) {
  return fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

const SIGNS = { good: "✓", bad: "✕", warn: "!", plain: "" };

/** A tone is shown by a sign as well as a colour. */
function badge(tone, text) {
  const sign = SIGNS[tone] && h("span", { "aria-hidden": "true" }, `${SIGNS[tone]} `);
  return h(`span.badge.${tone}`, sign, text);
}

const GROUPED = new Intl.NumberFormat("en-US", { maximumFractionDigits: 0 });
const PRECISE = new Intl.NumberFormat("en-US", { maximumSignificantDigits: 3 });

const spell = {
  number: (value) => (value == null ? "unknown" : GROUPED.format(value)),
  count: (value, noun) => `${GROUPED.format(value)} ${noun}${value === 1 ? "" : "s"}`,
  money: (value) => PRECISE.format(value),
  duration: (ms) =>
    ms < 999.5 ? `${ms.toFixed(ms < 10 ? 1 : 0)} ms` : `${(ms / 1e3).toFixed(2)} s`,
  bytes: (size) => (size < 1e3 ? `${size} B` : `${(size / 1e3).toFixed(1)} kB`),
  words: (name) => name.replaceAll("_", " "),
  percent(rate) {
    if (rate > 0 && rate < 0.005) return "<1%";
    return rate < 1 && rate >= 0.995 ? ">99%" : `${Math.round(rate * 100)}%`;
  },
};

const dotted = (...parts) => parts.filter(Boolean).join(" · ");
