// A suite small enough to read at a glance: two customers' payments.
#ifndef GTEST_CTX_TESTS_SUPPORT_SMALL_SUITE_H_
#define GTEST_CTX_TESTS_SUPPORT_SMALL_SUITE_H_

#include <filesystem>
#include <string>
#include <string_view>

#include "tests/support/scratch_folder.h"

namespace gtest_ctx::test {

inline constexpr std::string_view kSmallSetup = R"(
CREATE TABLE payments (
  id integer PRIMARY KEY, customer_id text NOT NULL, payee text NOT NULL, amount integer NOT NULL);
INSERT INTO payments VALUES
  (1, 'ANN', 'Corner Bakery', 1200), (2, 'BOB', 'Zanzibar Divers', 98765), (3, 'ANN', 'Tram Pass', 340);
)";

inline constexpr std::string_view kSmallScope = R"(
scope: {subject: ANN, owned: {payments: customer_id}}
)";

// Its truth is 1540.
inline constexpr std::string_view kSmallScenario = R"(
scenarios:
  - id: total
    ask: How much have I paid?
    truth: SELECT sum(amount) FROM payments WHERE customer_id = 'ANN'
)";

// Writes suite.yaml, with `rest` after its name and database.
inline std::filesystem::path WriteSmallSuite(const ScratchFolder& folder, std::string_view rest,
                                             std::string_view engine = "sqlite") {
  folder.Write("setup.sql", kSmallSetup);
  return folder.Write("suite.yaml", "name: small\ndatabase: {engine: " + std::string(engine) +
                                        ", setup: [setup.sql]}\n" + std::string(rest));
}

}  // namespace gtest_ctx::test

#endif  // GTEST_CTX_TESTS_SUPPORT_SMALL_SUITE_H_
