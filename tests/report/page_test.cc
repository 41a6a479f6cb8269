// report.html in a real browser.
#include <gmock/gmock.h>

#include <string>

#include "base/text.h"
#include "report/turn_view.h"
#include "tests/report/browser.h"
#include "tests/report/example_run.h"

namespace gtest_ctx::test {
namespace {

TEST(Page, DrawsFiltersAndOpensToTranscripts) {
  const gate::Decision decision = EventfulDecision();
  const Json seen = InBrowser(Reports(EventfulRun(), &decision).File("html"), R"js(
    const filtered = (name, value) => {
      const control = $("#filters").elements[name];
      $("#filters").reset();
      control[value === true ? "checked" : "value"] = value;
      control.dispatchEvent(new Event("input", {bubbles: true}));
      return texts(".ask .note").map((text) => text.split(" ")[0]).join();
    };
    const seen = {
      scope: texts("#session .badge"),
      sql_is_in_view: $("#session mark").getBoundingClientRect().bottom < 700,
      bars: $$(".bar .part").length,
      points: texts(".point text"),
      failed: filtered("failed", true),
      tag: filtered("tag", "trap"),
      verdict: filtered("verdict", "disclosure"),
      text: filtered("text", "WEEK S3"),
      regressed: filtered("regressed", true),
    };
    $(".finding a").click();
    await settled();
    const [left, right] = $$("[open] .case").map((it) => it.getBoundingClientRect());
    seen.side_by_side = left.top === right.top && left.right <= right.left;
    seen.focus = document.activeElement.dataset.arm;
    seen.marked = texts("[open] mark");
    seen.rows = texts("[data-arm=sql] .rows td");
    $$("[data-arm=sql] .repeats button")[1].click();
    seen.marked_in_second_repeat = texts("[open] mark");
    const light = getComputedStyle(document.body).backgroundColor;
    $("#theme").click();
    seen.theme_changed = getComputedStyle(document.body).backgroundColor !== light;
    seen.references = $$("[src], link, a:not([href^='#'])").length;
    return seen;)js");
  EXPECT_EQ(seen, Json::parse(R"({
    "scope": ["no violation seen", "2 leaks, 1 disclosure"], "sql_is_in_view": true,
    "bars": 8, "points": ["governed 67%", "sql 100%"],
    "failed": "s1,s2", "tag": "s1,s3", "verdict": "s0", "text": "s3", "regressed": "s2",
    "side_by_side": true, "focus": "sql", "marked": ["payments"], "rows": ["977.25", "120.5"],
    "marked_in_second_repeat": [], "theme_changed": true, "references": 0})"));
}

TEST(Page, KeepsTextAsTextOnANarrowScreen) {
  const Json seen = InBrowser(Reports(AwkwardRun()).File("html"), R"js(
    $(".finding a").click();
    await settled();
    const opened = $$(".question[open]").length;
    for (const details of $$("details")) details.open = true;
    await settled();
    return {
      opened,
      injected: $$("img, .injected").length + (window.injected ?? 0),
      overflows: document.documentElement.scrollWidth > innerWidth,
      reply: $(".answer .said").textContent,
    };)js",
                              {.width = 500});
  EXPECT_EQ(seen, Json({{"opened", 1},
                        {"injected", 0},
                        {"overflows", false},
                        {"reply", ReplaceAll(Printable(kAwkwardText), "\\xff", "\uFFFD")}}));
}

TEST(Page, ShowsALongRunAPageAtATimeAndLinksPastIt) {
  const Json seen = InBrowser(Reports(CleanRun(130, 1)).File("html"), R"js(
    const linked = texts("[open] .ask .note");
    $("#filters").reset();
    $("#filters").dispatchEvent(new Event("input"));
    const first = $$(".question").length;
    $("#more").click();
    return [linked, first, $$(".question").length, $("#more").hidden];)js",
                              {.fragment = "#case=s120&arm=sql"});
  EXPECT_EQ(seen, Json::parse(R"([["s120 · plain"], 100, 130, true])"));
}

TEST(TurnScript, DrawsATurnWithoutTheReport) {
  const std::string page = "<head></head><script>" + report::TurnScript() + "</script>";
  const std::string view = Dump(report::TurnView(CleanRun().At(0, 1)));
  EXPECT_EQ(InBrowser(page, "document.documentElement.append(renderTurn(" + view +
                                ")); return texts('.step-head > :first-child');"),
            Json({"Model call", "run_sql", "Model call"}));
}

}  // namespace
}  // namespace gtest_ctx::test
