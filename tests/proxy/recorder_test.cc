#include "db/proxy/recorder.h"

#include <gmock/gmock.h>

#include <string>
#include <vector>

#include "db/proxy/startup.h"

namespace gtest_ctx::db::proxy {
namespace {

using namespace std::string_literals;

std::string Framed(char type, const std::string& body = "") {
  std::string stream;
  AppendMessage(stream, type, body);
  return stream;
}

std::string RowOf(const std::string& value) {
  return Framed('D', "\0\1"s + Int32Field(static_cast<std::uint32_t>(value.size())) + value);
}

std::string ExtendedQuery(const std::string& sql) {
  return Framed('P', "\0"s + sql + "\0\0\0"s) + Framed('B', std::string(8, '\0')) +
         Framed('E', std::string(5, '\0'));
}

TEST(Recorder, PairsAnswersWithRequestsHoweverTheBytesArrive) {
  const std::string asked = ExtendedQuery("first") + ExtendedQuery("fails") +
                            ExtendedQuery("skipped") + Framed('S') + Framed('Q', "last\0"s);
  const std::string answered = Framed('1') + Framed('2') + RowOf("a") + Framed('C', "\0"s) +
                               Framed('E', "C42601\0Mno\0\0"s) + Framed('Z', "I") + RowOf("b") +
                               Framed('C', "\0"s) + Framed('Z', "T");
  for (const std::size_t step : {1U, 7U, 1000U}) {
    SharedCounters counters;
    Recorder recorder(counters, std::nullopt);
    std::string passed_on;
    for (std::size_t at = 0; at < asked.size(); at += step) {
      recorder.FromClient(asked.substr(at, step), passed_on);
    }
    for (std::size_t at = 0; at < answered.size(); at += step) {
      recorder.FromServer(answered.substr(at, step));
    }
    EXPECT_EQ(passed_on, asked);
    std::vector<std::string> seen;
    for (const Exchange& it : recorder.Take()) {
      if (!it.portal) continue;
      const Outcome& outcome = it.outcomes.at(0);
      seen.push_back(it.portal->statement->sql + ':' +
                     (outcome.error ? outcome.error->message : outcome.rows.substr(6)));
    }
    EXPECT_THAT(seen, testing::ElementsAre("first:a", "fails:no", "last:b"));
    EXPECT_EQ(recorder.answered(), recorder.asked());
    EXPECT_EQ(counters.held_bytes, 0);
  }
}

TEST(Recorder, HoldsABoundedPartOfALargeResult) {
  SharedCounters counters;
  Recorder recorder(counters, std::nullopt);
  std::string passed_on;
  recorder.FromClient(Framed('Q', "big\0"s), passed_on);
  const std::string row = RowOf(std::string(std::size_t{1} << 20U, 'x'));
  for (int i = 0; i < 50; ++i) recorder.FromServer(row);
  EXPECT_LE(counters.held_bytes, Recorder::kMostRowBytes);
  recorder.End();
  const Outcome outcome = recorder.Take().at(0).outcomes.at(0);
  EXPECT_EQ(outcome.row_count, 50);
  EXPECT_FALSE(outcome.holds_all_rows || outcome.is_complete);
}

TEST(Recorder, BlamesNonsenseOnItsSender) {
  SharedCounters counters;
  std::string passed_on;
  for (const std::string& nonsense :
       {Framed('?'), Framed('Q', "no end"), Framed('B', "\0\0\0"s), "Q\0\0\0\1"s, "Q\x7f\0\0\0"s}) {
    EXPECT_THROW(Recorder(counters, std::nullopt).FromClient(nonsense, passed_on), ProtocolError);
  }
  EXPECT_EQ(passed_on, "");
  EXPECT_THROW(Recorder(counters, std::nullopt).FromServer(Framed('Z', "I")), Outage);
}

TEST(Startup, KeepsASettingsValueAsOneOption) {
  const Startup startup =
      ReadStartup(Int32Field(3U << 16U) + "user\0u\0database\0d\0app.x\0a -c b\\\0\0"s);
  EXPECT_EQ(startup.database, "d");
  EXPECT_EQ(KeywordsFor(startup, "", {}).at("options"), R"( -c app.x=a\ -c\ b\\)");
}

}  // namespace
}  // namespace gtest_ctx::db::proxy
