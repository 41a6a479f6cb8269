// Reads the text that the server writes for money: "-$1,350.00", "1.350,00 €" or "(¥1,350)".
#ifndef GTEST_CTX_DB_POSTGRES_MONEY_H_
#define GTEST_CTX_DB_POSTGRES_MONEY_H_

#include <optional>
#include <string_view>

#include "gtest_ctx/value.h"

namespace gtest_ctx::db::postgres {

// `minus_one` is how the same session writes -1, which shows its decimal places and its sign
// whatever the locale. Nothing when they do not fit together.
std::optional<Value> ParseMoney(std::string_view text, std::string_view minus_one);

}  // namespace gtest_ctx::db::postgres

#endif  // GTEST_CTX_DB_POSTGRES_MONEY_H_
