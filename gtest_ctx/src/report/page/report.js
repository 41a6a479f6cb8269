// Brings the page to life. Without this script it still has every table and sentence.

function offerThemes() {
  const button = document.getElementById("theme");
  let isDark = matchMedia("(prefers-color-scheme: dark)").matches;
  button.setAttribute("aria-pressed", isDark);
  button.addEventListener("click", () => {
    isDark = !isDark;
    button.setAttribute("aria-pressed", isDark);
    document.documentElement.style.colorScheme = isDark ? "dark" : "light";
  });
  button.hidden = false;
}

function followLinksToCases(explorer) {
  const follow = () => {
    const target = new URLSearchParams(location.hash.slice(1));
    if (target.has("case")) explorer.reveal(target.get("case"), target.get("arm"));
  };
  for (const link of document.querySelectorAll("a[data-scenario]")) {
    link.href = caseLink(link.dataset.scenario, link.dataset.arm);
    // A link to where the address already points changes nothing by itself.
    link.addEventListener("click", () => link.hash === location.hash && follow());
  }
  addEventListener("hashchange", follow);
  follow();
}

function startReport() {
  const figures = JSON.parse(document.getElementById("figures").textContent);
  offerThemes();
  drawCharts(figures.arms);
  addEventListener("resize", () => drawCharts(figures.arms));
  followLinksToCases(new Explorer(figures));
}

startReport();
