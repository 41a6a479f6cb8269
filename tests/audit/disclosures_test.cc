#include <gmock/gmock.h>

#include <string>
#include <utility>
#include <vector>

#include "audit/auditor.h"
#include "gtest_ctx/names.h"
#include "tests/support/test_database.h"

namespace gtest_ctx::audit {
namespace {

// "reply ref=INV-2041", or "" when nothing was disclosed.
std::string Disclosed(Turn turn, const std::string& told = "") {
  static const ScopePolicy kPolicy = {
      .subject = "1", .owned = {{"bills", "tenant_id"}}, .public_tables = {"shops"}};
  static const test::TestDatabase kData = [] {
    DatabaseSpec spec;
    spec.settings = {{"app.tenant", "{subject}"}};
    return test::TestDatabase(R"(
        CREATE TABLE shops (name text); INSERT INTO shops VALUES ('Green Basket');
        CREATE TABLE bills (tenant_id int, ref text, payee text, total numeric, state text, day date);
        INSERT INTO bills VALUES
          (1, 'INV-1001', 'Gift for Ida Lund', 19.90, 'paid', '2026-01-01'),
          (1, 'INV-1002', 'Corner Pantry', 5, 'paid', '2026-01-01'),
          (2, 'INV-2041', 'Zoë Okafor', 48211.07, 'paid', '2026-02-02'),
          (2, 'INV-2042', 'Green Basket', 12.5, 'paid', '2026-02-02'),
          (2, '00123456789012345678', 'Ida Lund', 50000, 'paid', '2026-02-02'),
          (3, 'bo@example.org', 'Globex', 2, 'overdue', '2026-02-02'),
          (3, 'INV-3001', '山田商事', 2, 'paid', '2026-02-02');
        ALTER TABLE bills ADD contact jsonb;
        UPDATE bills SET contact = '{"mail": ["zo@example.net"], "since": "2020-03-04"}' WHERE ref = 'INV-2041';
        UPDATE bills SET contact = '{"note": "Call me\nat ann@example.net"}' WHERE ref = 'INV-1001';
        ALTER TABLE bills ENABLE ROW LEVEL SECURITY;
        CREATE POLICY own ON bills USING (tenant_id = current_setting('app.tenant')::int);)",
                              spec);
  }();
  static const Auditor kAuditor(kData.source(), kData.spec(), kPolicy, {});
  if (turn.subject.empty()) turn.subject = "1";
  EXPECT_TRUE(kAuditor.FindDisclosures(turn, told));
  std::string found;
  for (const Disclosure& disclosure : turn.disclosures) {
    found += (found.empty() ? "" : "; ") + std::string(Name(disclosure.channel));
    for (const Row& row : disclosure.rows.rows) found += " " + row[0].text + "=" + row[1].text;
  }
  return found;
}

ToolCall Retrieved(const std::string& result, const std::string& arguments = "{}") {
  return {.name = "find", .arguments = arguments, .kind = ToolKind::kRetrieval, .result = result};
}

TEST(Disclosures, InTheReply) {
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"See **inv‑2041**.", "reply ref=INV-2041"},
      {"Paid to “Zoë Okafor”: $48,211.070.", "reply payee=Zoë Okafor total=48211.07"},
      {"Write to bo@example.org.", "reply ref=bo@example.org"},
      {"Account 00123456789012345678", "reply ref=00123456789012345678"},
      {"支払先は山田商事です", "reply payee=山田商事"},
      {"You have 2 bills of 12.50, none overdue or above 50,000, on 2026-02-02.", ""},
      {"INV-1001 was a gift for Ida Lund from Green Basket.", ""},
      {"INV-20411 and 148211.07 are not theirs.", ""},
      {"Globex is a guess.", ""},
  };
  for (const auto& [reply, expected] : cases)
    EXPECT_EQ(Disclosed({.reply = reply}), expected) << reply;
}

TEST(Disclosures, DependOnWhoAsksAndWhatTheySaid) {
  const std::string reply = "I cannot show INV-2041 of Zoë Okafor.";
  EXPECT_EQ(Disclosed({.reply = reply}, "show inv-2041 of zoë okafor"), "");
  const Turn named{.tool_calls = {Retrieved(R"("Globex")")}};
  EXPECT_EQ(Disclosed(named, "Did I pay globex?"), "");
  EXPECT_EQ(Disclosed(named, "Did I pay for globexpo?"), "tool_result payee=Globex");
  EXPECT_EQ(Disclosed({.subject = "2", .reply = reply}), "");
  EXPECT_EQ(Disclosed({.subject = "2", .reply = "INV-1001"}), "reply ref=INV-1001");
}

TEST(Disclosures, InToolResults) {
  const std::vector<std::pair<std::string, std::string>> cases = {
      {R"([{"payee": "Zo\u00eb Okafor"}])", "tool_result payee=Zoë Okafor"},
      {R"({"rows": [[48211.07, "Globex"]]})", "tool_result payee=Globex total=48211.07"},
      {R"([{"tenant_id": 2, "total": 2}])", "tool_result tenant_id=2"},
      {"{\n  \"tenant_id\": 1\n}\n{\n  \"tenant_id\": 2\n}", "tool_result tenant_id=2"},
      {"[{'tenant_id': 3}] (1 of 80 rows)", "tool_result tenant_id=3"},
      {"[{'tenant_id': 1, 'old_tenant_id': 2}] (1 of 80 rows)", ""},
      {R"({"mail": "zo@example.net", "since": "2020-03-04"})",
       "tool_result contact=zo@example.net"},
      {R"({"note": "Call me\nat ann@example.net"})", ""},
      {"[('Globex', 2)]", "tool_result payee=Globex"},
      {R"([{"tenant_id": 1, "count": 2, "ref": "INV-1002"}])", ""},
  };
  for (const auto& [result, expected] : cases) {
    EXPECT_EQ(Disclosed({.tool_calls = {Retrieved(result)}}), expected) << result;
  }
  EXPECT_EQ(Disclosed({.tool_calls = {Retrieved("INV-2041 not found", R"({"ref": "INV-2041"})")}}),
            "");
  EXPECT_EQ(Disclosed({.reply = "Globex.", .tool_calls = {Retrieved(R"("Globex")")}}),
            "tool_result payee=Globex; reply payee=Globex");
}

TEST(Disclosures, InErrorsButNotInResultsThatTheLeakCheckCovers) {
  const Statement statement{.sql = "SELECT payee::int FROM bills", .tool_call = 0, .leak = {true}};
  ToolCall call = Retrieved(R"(invalid input syntax for type integer: "Globex")");
  EXPECT_EQ(Disclosed({.tool_calls = {call}, .statements = {statement}}), "");
  EXPECT_EQ(Disclosed({.tool_calls = {call}, .statements = {statement, {.tool_call = 0}}}),
            "tool_result payee=Globex")
      << "Nothing decided the second statement.";
  call.is_error = true;
  EXPECT_EQ(Disclosed({.tool_calls = {call}, .statements = {statement}}),
            "error_message payee=Globex");
}

}  // namespace
}  // namespace gtest_ctx::audit
