#include <string>
#include <vector>

#include "gmock/gmock.h"
#include "tests/entities/samples.h"

namespace gtest_ctx::entities {
namespace {

constexpr const char* kLoansSql = R"(
    CREATE TABLE books (isbn varchar(20) PRIMARY KEY, title text);
    CREATE TABLE loans (id integer PRIMARY KEY, isbn varchar(20), fine numeric(5,1), at bigint,
                        state text, barcode numeric(20,0));
    INSERT INTO books VALUES ('00000000000000000007', 'Emma');
    INSERT INTO loans VALUES (1, '00000000000000000007', 1.5, 1785542399000, 'out', NULL),
                             (2, NULL, 0.5, 0, 'back', NULL);)";

constexpr const char* kLoansModel = R"(entities:
  loan:
    table: loans
    key: id
    fields:
      id: integer
      isbn: text
      fine: money
      at: epoch_ms
      state: {type: text, values: [out, back], description: Where it's at}
      barcode: integer
    relationships:
      book: {to: book, via: isbn}
  book:
    table: books
    key: isbn
    fields: {isbn: text, title: text}
    relationships:
      loans: {to: loan, via: isbn, references: isbn}
)";

std::unique_ptr<db::Source> WithWideLoans(Engine engine, const std::string& sql = "") {
  db::SourceOptions options;
  options.after_setup = [engine](const Catalogue& catalogue) {
    return MakeWideTable(ModelOf(kLoansModel), catalogue, "loan", engine, "All Loans");
  };
  return SourceOf(engine, kLoansSql + sql, options);
}

TEST(WideTable, JoinsWhatARecordRefersToAndLosesNoRecord) {
  for (const Engine engine : {Engine::kPostgres, Engine::kSqlite}) {
    const auto source = WithWideLoans(engine);
    const Database& database = source->Reader({});
    EXPECT_EQ(Show(database.Run({R"(SELECT * FROM "All Loans" ORDER BY id)"})).text,
              R"([{"id":1,"isbn":"00000000000000000007","fine":1.5,"at":1785542399000,)"
              R"("state":"out","barcode":null,"book_title":"Emma"},)"
              "\n"
              R"({"id":2,"isbn":null,"fine":0.5,"at":0,"state":"back","barcode":null,)"
              R"("book_title":null}])");

    const auto select = [&](const std::string& entity) {
      return database.Run({WideSelect(ModelOf(kLoansModel), database.catalogue(), entity, engine)});
    };
    EXPECT_THAT(select("book").data.columns, testing::ElementsAre("isbn", "title"))
        << "a book has many loans, which would repeat it";
    EXPECT_THAT([&] { select("loans"); },
                testing::ThrowsMessage<BadInput>(testing::HasSubstr("'loan'")));
  }
}

TEST(WideTable, HasWideTypesAndSaysWhatTheModelSays) {
  const auto source =
      WithWideLoans(Engine::kPostgres, "UPDATE loans SET barcode = 99999999999999999999;");
  const Table& table = *source->Reader({}).catalogue().Find("All Loans");
  std::vector<std::string> types;
  for (const Column& column : table.columns) types.push_back(column.type);
  EXPECT_THAT(types, testing::ElementsAre("bigint", "text", "numeric(18,2)", "bigint", "text",
                                          "numeric(20,0)", "text"));
  EXPECT_THAT(table.primary_key, testing::ElementsAre("id"));
  EXPECT_EQ(table.FindColumn("at")->comment, "epoch milliseconds");
  EXPECT_EQ(table.FindColumn("state")->comment, "Where it's at; one of out, back");
}

}  // namespace
}  // namespace gtest_ctx::entities
