// The live page in a real browser.
#include <future>

#include "tests/serve/served_suite.h"
#include "tests/serve/tab.h"

namespace gtest_ctx::test {
namespace {

using LivePageTest = ServedSuite;

TEST_F(LivePageTest, ShowsTheArmsAnsweringInTurnFromTheKeyboard) {
  std::promise<void> release;
  respond_ = [released = release.get_future().share()](const FakeRequest& request) {
    if (request.index == 1) released.wait_for(kPatience);
    return Respond(request);
  };
  Start(Live({}));
  Tab tab;
  tab.Open(page_, 1280);
  EXPECT_EQ(tab.Run(R"js(
    await until("#typed:focus");
    return [texts(".entry summary > :first-child"), $("#terms p").textContent];)js"),
            Json::array({Json::array({"payments", "spend"}), kMarkup}));

  tab.TypeLine(kTotalQuestion);
  EXPECT_EQ(tab.Run(R"js(await until(".running .tool"); return texts(".state");)js"),
            Json::array({"answering", "waiting for its turn"}));
  release.set_value();
  EXPECT_EQ(tab.Run(R"js(
    await until(".copy");
    const [left, right] = [...$(".columns").children].map((it) => it.getBoundingClientRect());
    return {side_by_side: left.top === right.top && left.right <= right.left,
            tokens: texts(".figures > :first-child strong"), scope: texts(".state"),
            scores: texts(".turn > .verdicts .good")};)js"),
            Json::parse(R"({"side_by_side": true, "tokens": ["220", "220"],
                "scope": ["✓ scoped", "✓ scoped"], "scores": ["✓ correct", "✓ correct"]})"));

  tab.TypeLine(kMarkup);
  const Json seen = tab.Run(R"js(
    await until(".follow-up .copy");
    $(".follow-up .copy").click();
    const seen = {question: $(".follow-up h2").textContent, injected: texts(".injected").length,
                  reply: $(".follow-up .answer .said").textContent,
                  yaml: $(".copied:not([hidden]) pre").textContent};
    const before = getComputedStyle(document.body).backgroundColor;
    $("#theme").click();
    seen.theme_changed = getComputedStyle(document.body).backgroundColor !== before;
    $("#clear").click();
    return {...seen, left: texts(".exchange").length, errors};)js");
  EXPECT_EQ(seen["question"], kMarkup);
  EXPECT_THAT(TextMember(seen, "reply"), testing::StartsWith(kMarkup));
  EXPECT_THAT(TextMember(seen, "yaml"), testing::HasSubstr("conversation:"));
  EXPECT_EQ(Json::array({seen["injected"], seen["theme_changed"], seen["left"], seen["errors"]}),
            Json::parse("[0, true, 0, []]"));

  tab.TypeLine("Afresh");
  tab.Run(R"js(await until(".opening .copy");)js");
  EXPECT_THAT(provider_.requests().back().text, testing::Not(testing::HasSubstr(kTotalQuestion)));
}

TEST_F(LivePageTest, OffersTheRecordedQuestionsOnAPhone) {
  Record();
  Start({"--replay", "tape"});
  EXPECT_EQ(Post({{"question", "Hi"}}).status, 422);
  Tab tab;
  tab.Open(page_, 375);
  EXPECT_EQ(tab.Run(R"js(
    await until(".suggestion");
    const offered = texts(".suggestion");
    $(".suggestion").click();
    await until(".next");
    $(".next").click();
    await until(".follow-up .copy");
    $("#browse").click();
    return {offered, can_type: Boolean($("#typed")), says_why: $("#hint").innerText.includes("recording"),
            marked: texts(".follow-up mark"), has_sidebar: $("#sidebar").offsetHeight > 0,
            overflows: [$("html"), $("#scroller")].some((it) => it.scrollWidth > it.clientWidth),
            errors};)js"),
            Json::parse(R"({"offered": ["How much have I paid?"], "can_type": false,
                "says_why": true, "marked": ["payments", "payments"], "has_sidebar": true,
                "overflows": false, "errors": []})"));
}

}  // namespace
}  // namespace gtest_ctx::test
