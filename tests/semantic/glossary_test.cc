#include "arms/src/semantic/glossary.h"

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <string>

#include "tests/support/saved_forms.h"
#include "tests/support/scratch_folder.h"

namespace gtest_ctx::arms {
namespace {

using testing::ElementsAre;
using testing::FieldsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Pointee;

Glossary GlossaryAt(const std::string& path) {
  return Glossary(Config::Load(test::SourcePath(path)));
}

Catalogue AccountsWith(const std::string& table, const std::string& column) {
  Catalogue catalogue;
  Table& accounts = catalogue.tables.emplace_back();
  accounts.name = accounts.label = table;
  accounts.comment = "from the database";
  accounts.columns.emplace_back().name = column;
  return catalogue;
}

TEST(Glossary, FindsATermHoweverItIsWritten) {
  const Glossary glossary = GlossaryAt("scenarios/payments/glossary.yaml");
  for (const char* phrase :
       {"high-risk merchant", " High Risk merchants?", "high_risk", "RISKY MERCHANT"}) {
    EXPECT_THAT(glossary.Find(phrase),
                Pointee(testing::Field(&Glossary::Term::name, "high-risk merchant")))
        << phrase;
  }
  EXPECT_EQ(glossary.Find("merchant"), nullptr);
  EXPECT_EQ(glossary.Find(""), nullptr);
}

TEST(Glossary, SuggestsTermsForANearMissAlone) {
  const Glossary glossary = GlossaryAt("scenarios/payments/glossary.yaml");
  EXPECT_EQ(glossary.Suggest("chargback rate").at(0), "chargeback rate");
  EXPECT_THAT(glossary.Suggest("payouts"), ElementsAre("net payout"));
  EXPECT_THAT(glossary.Suggest("refund"), IsEmpty());
}

TEST(Glossary, ReadsEverySavedFormAndScript) {
  const test::ScratchFolder folder;
  const std::string clean =
      fmt::format("version: 007\nterms:\n  Выручка:\n    definition: {}\n", test::kOtherScripts);
  for (const auto& [form, bytes] : test::SavedForms(clean)) {
    const Glossary glossary(Config::Load(folder.Write("glossary.yaml", bytes)));
    EXPECT_EQ(glossary.version(), "007") << form;
    EXPECT_THAT(glossary.Find("ВЫРУЧКА"),
                Pointee(FieldsAre("Выручка", test::kOtherScripts, IsEmpty(), "", IsEmpty())))
        << form;
  }
}

TEST(Glossary, ListsAllMistakesTogether) {
  const Config file = Config::Parse(R"(terms:
  revenue: {definition: a, synonym: [sales]}
  Revenues: {definition: b}
  churn: {sql: c}
)",
                                    "g");
  EXPECT_THAT(Split(test::ProblemIn([&] { const Glossary glossary(file); }), '\n'),
              ElementsAre("g:1: 'version' is missing; add it",
                          "g:2: unknown key 'synonym' (did you mean 'synonyms'?)",
                          HasSubstr("g:3: 'Revenues' already names the term 'revenue'"),
                          "g:4: 'definition' is missing; add it"));
}

TEST(Glossary, OpensTheSampleWhole) {
  const Glossary glossary = GlossaryAt("tests/formats/v1/suite/glossary.yaml");
  EXPECT_EQ(glossary.version(), "1.10");
  EXPECT_THAT(glossary.terms(),
              ElementsAre(FieldsAre("balance", "What an account holds, in euros.",
                                    ElementsAre("funds"), "accounts.balance", IsEmpty())));
  const Table table = glossary.Annotate(AccountsWith("accounts", "balance")).tables.at(0);
  EXPECT_EQ(table.comment, "from the database; one row per account; closed accounts are removed");
  EXPECT_EQ(table.columns.at(0).comment, "in euros");
}

TEST(Glossary, RefusesNotesOnAMisspeltName) {
  const auto problem = [](const std::string& table, const std::string& column) {
    return test::ProblemIn([&] {
      GlossaryAt("tests/formats/v1/suite/glossary.yaml").Annotate(AccountsWith(table, column));
    });
  };
  EXPECT_THAT(problem("account", "balance"), HasSubstr("(did you mean 'account'?)"));
  EXPECT_THAT(problem("accounts", "balances"), HasSubstr("(did you mean 'balances'?)"));
  EXPECT_EQ(problem("merchants", "name"), "");  // An arm may see only some tables.
}

}  // namespace
}  // namespace gtest_ctx::arms
