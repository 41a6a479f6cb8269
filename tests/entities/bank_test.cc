// What the bank suite's documentation says of its records.
#include <cstdint>
#include <set>
#include <string>

#include "gmock/gmock.h"
#include "gtest_ctx/suite.h"
#include "tests/entities/samples.h"

namespace gtest_ctx::entities {
namespace {

TEST(BankRecords, KeepTheirShapeWhileTheSeedChangesThem) {
  const Suite suite = LoadSuite(test::SourcePath("scenarios/bank/suite.yaml"));
  const EntityModel model = Load(suite.entities);
  EXPECT_EQ(model.Find("transaction")->fields.size(), 25);
  EXPECT_EQ(model.Find("beneficiary")->fields.size(), 7);

  std::set<std::string> fingerprints;
  for (const std::int64_t seed : {1, -2}) {
    const auto source = db::Source::Open(suite.database, {suite.clock, seed, {}});
    const Database& database = source->Reader({});
    const ResultSet wide =
        database.Run({WideSelect(model, database.catalogue(), "transaction", Engine::kPostgres)})
            .data;
    EXPECT_EQ(wide.columns.size(), 31);
    EXPECT_EQ(wide.rows.size(), 400);
    fingerprints.insert(db::FingerprintRows(wide));
    EXPECT_EQ(Show(database.Run({R"(
        SELECT count(*) AS own, count(DISTINCT currency) AS currencies,
               count(*) FILTER (WHERE status = 'failed') AS failed,
               bool_or(status = 'pending') AS pending, min(length(transaction_id)) AS digits
        FROM transactions WHERE customer_id = 'CUST001')"}))
                  .text,
              R"([{"own":320,"currencies":3,"failed":4,"pending":true,"digits":20}])");
  }
  EXPECT_EQ(fingerprints.size(), 2);
}

}  // namespace
}  // namespace gtest_ctx::entities
