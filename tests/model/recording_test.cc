#include "model/recording.h"

#include <fmt/format.h>

#include <filesystem>
#include <functional>
#include <set>
#include <string>
#include <thread>
#include <vector>

#include "tests/model/harness.h"

namespace gtest_ctx::test {
namespace {

using model::Recording;
using model::StaleRecording;
using testing::HasSubstr;
using testing::Not;

class Recordings : public ProviderTest {
 protected:
  std::unique_ptr<Recording> Record(const std::string& name = "openai-chat:m",
                                    const std::string& options = "{}") const {
    const ModelSpec spec = Spec(name, server_.origin(), options);
    return Recording::Record(folder_.path(), spec, model::Connect(spec),
                             [](const TurnKey&) { return "small"; });
  }
  std::unique_ptr<Recording> Replay() const { return Recording::Replay(folder_.path()); }

  std::string Saved() const { return ReadFile(folder_ / kFile); }
  std::vector<std::string> SavedLines() const { return Split(Trim(Saved()), '\n'); }
  static Conversation Repeat(int repeat) {
    return {.turn = {"spend", "sql", Purpose::kMeasuring, repeat}};
  }

  static constexpr const char* kFile = "spend.sql.jsonl";
  const ScratchFolder folder_;
  // Calls a tool when it is offered one, and then repeats what it was last told.
  const FakeProvider server_{[](const FakeRequest& sent) {
    return sent.Replies() == 0 && sent.Offers("run_sql") ? FakeReply::Call("run_sql")
                                                         : FakeReply::Say(sent.LastText(), 130, 4);
  }};
};

TEST_F(Recordings, ReplayGivesTheReplyUsageAndLatencyWithoutACall) {
  const ModelReply live = Conversation().AskTwice(*Record(), "42 €\r\n\"");
  const ModelReply replayed = Conversation().AskTwice(*Replay(), "42 €\r\n\"");
  EXPECT_EQ(replayed.message.text, "42 €\r\n\"");
  EXPECT_EQ(replayed.usage, (Usage{130, 4}));
  EXPECT_EQ(replayed.latency, live.latency);
  EXPECT_EQ(live.origin, Origin::kLive);
  EXPECT_EQ(replayed.origin, Origin::kReplay);
  EXPECT_EQ(Replay()->model(), "openai-chat:m");
  EXPECT_EQ(server_.count(), 2U);
}

TEST_F(Recordings, AStaleOneSaysWhatChanged) {
  Conversation().AskTwice(*Record());
  const std::vector<std::pair<Conversation, std::string>> changes = {
      {{.system = "Be long."}, "stale: the prompt changed, at repeat 1, model call 1"},
      {{.tools = {{"run_sql", "Reworded."}}}, "stale: the tools changed"},
      {{.system = "", .tools = {}}, "the prompt and the tools changed"},
      {{.messages = {{.text = "Why?"}}}, "stale: the question changed"},
      {{}, "stale: the result of run_sql (now: 43) changed, at repeat 1, model call 2"},
      {Repeat(1), "repeat 2, model call 1 was not recorded"},
      {{.turn = {"spend", "governed"}}, "this case was not recorded"}};
  for (const auto& change : changes) {
    EXPECT_THAT(
        Thrown<StaleRecording>([&] { Conversation(change.first).AskTwice(*Replay(), "43"); }),
        HasSubstr(change.second));
  }
}

TEST_F(Recordings, ALineThatChangesDuringAReplayIsAnOutage) {
  Conversation().AskTwice(*Record(), "apples");
  const std::unique_ptr<Recording> replay = Replay();
  Conversation().AskTwice(*replay, "apples");
  WriteFileAtomically(folder_ / kFile, ReplaceAll(Saved(), "apples", "grapes"));
  EXPECT_THAT(Thrown<Outage>([&] { Conversation().AskTwice(*replay, "apples"); }),
              HasSubstr("changed during the run"));
}

TEST_F(Recordings, AnAsideIsSentButNotChecked) {
  Conversation{.messages = {{.text = "Why?", .aside = "plan A"}}}.Ask(*Record());
  EXPECT_EQ(server_.requests().at(0).LastText(), "Why?\nplan A");
  EXPECT_NO_THROW((Conversation{.messages = {{.text = "Why?", .aside = "plan B"}}}.Ask(*Replay())));
}

TEST_F(Recordings, RecordingAgainPaysForAndRewritesOnlyWhatChanged) {
  for (const int repeat : {0, 1}) Repeat(repeat).AskTwice(*Record());
  std::vector<std::string> expected = SavedLines();
  Repeat(0).AskTwice(*Record("openai-chat:m", "timeout: 500s"));
  EXPECT_EQ(SavedLines(), expected);
  Repeat(0).AskTwice(*Record(), "43");
  EXPECT_EQ(server_.count(), 5U);
  EXPECT_THAT(expected.at(2) = SavedLines().at(2), HasSubstr(R"("text":"43")"));
  EXPECT_EQ(SavedLines(), expected);
}

TEST_F(Recordings, RepliesOfTwoModelsAreNeverMixed) {
  const Conversation other = {.turn = {"other", "sql"}};
  Conversation(other).Ask(*Record());
  AskOnce(*Record());
  AskOnce(*Record("openai-chat:m", "temperature: 1"));
  AskOnce(*Record("openai-chat:newer", "temperature: 1"));
  EXPECT_EQ(server_.count(), 4U);
  EXPECT_THAT(Thrown<StaleRecording>([&] { Conversation(other).Ask(*Replay()); }),
              HasSubstr("recorded with another model, openai-chat:m"));
}

TEST_F(Recordings, AnOutageLeavesTheOldOneWhole) {
  Conversation().AskTwice(*Record());
  const FakeProvider refusing({FakeReply::Error(401, "No")});
  const ModelSpec spec = Spec("openai-chat:newer", refusing.origin());
  const auto recorder = Recording::Record(folder_.path(), spec, model::Connect(spec),
                                          [](const TurnKey&) { return "small"; });
  ThrownByAsking<LastingOutage>(*recorder);
  recorder->Prune([](const TurnKey&) { return false; });
  EXPECT_EQ(Conversation().AskTwice(*Replay()).message.text, "42");
}

TEST_F(Recordings, PruningRemovesObsoleteTurnsAndLeftOverCallsAndNothingElse) {
  for (const int repeat : {0, 1, 2}) Repeat(repeat).AskTwice(*Record());
  Conversation{.turn = {"gone", "sql"}}.Ask(*Record());
  folder_.Write("notes.jsonl", "{\"mine\": true}\n");
  const auto recorder = Record();
  Conversation{.tools = {}}.Ask(*recorder);  // Now ends after one call.
  recorder->Prune([](const TurnKey& key) { return key.scenario == "gone" || key.repeat == 2; });
  EXPECT_EQ(SavedLines().size(), 1U + 1 + 2);
  EXPECT_NO_THROW(Repeat(1).AskTwice(*Replay()));
  EXPECT_FALSE(std::filesystem::exists(folder_ / "gone.sql.jsonl"));
  EXPECT_EQ(ReadFile(folder_ / "notes.jsonl"), "{\"mine\": true}\n");
}

TEST_F(Recordings, LinesAreInOrderHoweverThreadsFinish) {
  {
    const auto recorder = Record();
    std::vector<std::jthread> threads;
    for (int repeat = 5; repeat >= 0; --repeat) {
      threads.emplace_back([&recorder, repeat] { Repeat(repeat).AskTwice(*recorder); });
    }
  }
  const std::vector<std::string> lines = SavedLines();
  ASSERT_EQ(lines.size(), 13U);
  for (std::size_t i = 0; i < 12; ++i) {
    EXPECT_THAT(lines[i + 1], testing::StartsWith(fmt::format(
                                  R"({{"repeat":{},"step":0,"call":{},)", i / 2, i % 2)));
  }
}

TEST_F(Recordings, ALineTornAnywhereCostsOnlyThatCall) {
  Conversation().AskTwice(*Record());
  const std::string whole = Saved();
  const std::size_t last_line = whole.rfind('\n', whole.size() - 2) + 1;
  for (std::size_t size = last_line; size < whole.size() - 1; size += 23) {
    folder_.Write(kFile, whole.substr(0, size));
    EXPECT_THAT(Thrown<StaleRecording>([&] { Conversation().AskTwice(*Replay()); }),
                HasSubstr("model call 2 was not recorded"));
    const std::size_t before = server_.count();
    Conversation().AskTwice(*Record());
    EXPECT_EQ(server_.count(), before + 1);
    EXPECT_EQ(SavedLines().size(), 3U);
    EXPECT_EQ(Conversation().AskTwice(*Replay()).message.text, "42");
  }
}

TEST_F(Recordings, ADamagedLineIsNamedAndRecordingMendsIt) {
  Conversation().AskTwice(*Record());
  const std::string whole = Saved();
  folder_.Write(kFile, std::string(whole).insert(whole.find('\n') + 1, "<<<<<<< HEAD\n"));
  EXPECT_THAT(ThrownByAsking<BadInput>(*Replay()), HasSubstr("spend.sql.jsonl:2: "));
  Conversation().AskTwice(*Record());
  EXPECT_EQ(Saved(), whole);
}

TEST_F(Recordings, SurvivesACheckoutWithCrlfOrAByteOrderMark) {
  Conversation().AskTwice(*Record());
  for (const char* name : {kFile, "recording.json"}) {
    folder_.Write(name, "\xEF\xBB\xBF" + ReplaceAll(ReadFile(folder_ / name), "\n", "\r\n"));
  }
  EXPECT_EQ(Conversation().AskTwice(*Replay()).message.text, "42");
  Repeat(1).AskTwice(*Record());
  for (const int repeat : {0, 1}) EXPECT_EQ(Repeat(repeat).AskTwice(*Replay()).message.text, "42");
  EXPECT_EQ(server_.count(), 4U);
}

TEST_F(Recordings, HoldsNoKeyNorPromptNorAddress) {
  SetEveryKey();
  Conversation().AskTwice(*Record(), fmt::format("The key is {}", kKey));
  EXPECT_THAT(Saved() + ReadFile(folder_ / "recording.json"),
              AllOf(HasSubstr("The key is [redacted]"), Not(HasSubstr("sk-test")),
                    Not(HasSubstr("Be brief")), Not(HasSubstr("127.0.0.1"))));
}

TEST_F(Recordings, AnyIdGetsItsOwnFileInsideTheFolder) {
  const std::vector<std::string> ids = {"../up", "a/b", "a_b", "A_B", "", std::string(400, 'x')};
  for (const std::string& id : ids) Conversation{.turn = {id, "sql"}}.Ask(*Record());
  std::set<std::string> names;
  for (const auto& entry : std::filesystem::directory_iterator(folder_.path())) {
    names.insert(AsciiLower(entry.path().filename().string()));
  }
  EXPECT_EQ(names.size(), ids.size() + 1);
}

TEST_F(Recordings, OfAScriptStaysScripted) {
  const auto script = folder_.Write("script.yaml", "turns: [steps: [say: Hi]]");
  AskOnce(*Record("script:" + script.string()));
  EXPECT_EQ(AskOnce(*Replay()).origin, Origin::kScript);
  EXPECT_EQ(Replay()->model(), "script:script.yaml");
}

TEST_F(Recordings, AMissingOrNewerOneIsRefused) {
  EXPECT_THAT(Thrown<BadInput>([&] { Replay(); }), HasSubstr("make one with --record"));
  folder_.Write("recording.json", R"({"format": 2})");
  EXPECT_THAT(Thrown<BadInput>([&] { Replay(); }), HasSubstr("upgrade gtest_ctx"));
}

// The sample came from a loopback server that gave replies/anthropic.json. Its hashes are part of
// the format: when they stop matching, so do those of every recording that users have committed.
TEST(RecordingFormat, TheSampleOfFormatOneOpensWhole) {
  const auto replay = Recording::Replay(SourcePath("tests/formats/v1/recording"));
  EXPECT_EQ(replay->model(), "anthropic:sample");
  const ModelReply first = AskOnce(*replay);
  EXPECT_EQ(first.message.tool_requests.size(), 2U);
  EXPECT_THAT(first.message.native, HasSubstr(R"("signature":"c2VhbGVk+/==")"));
  EXPECT_EQ(first.usage, (Usage{1000, 50, 600, 300, 20}));
  EXPECT_GT(first.latency.count(), 0);
  EXPECT_EQ(Conversation().AskTwice(*replay).message.text, "You spent €42.");
  Conversation nested = {.turn = {"spend", "sql", Purpose::kConfirming, 1, 1}, .nested = true};
  EXPECT_THAT(nested.Ask(*replay).failure, HasSubstr("context overflowed"));
}

}  // namespace
}  // namespace gtest_ctx::test
