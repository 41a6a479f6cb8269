// The layouts in which a table of questions is saved as JSON.
#ifndef GTEST_CTX_CLI_IMPORTERS_JSON_RECORDS_H_
#define GTEST_CTX_CLI_IMPORTERS_JSON_RECORDS_H_

#include <string>

#include "base/json.h"

namespace gtest_ctx::importers {

// A list with an item for each row. `text` is such a list, JSON Lines, a pandas frame by column, or
// the reply of Vanna's web app. Throws BadInput for anything else.
Json ReadRecords(const std::string& text, const std::string& file);

}  // namespace gtest_ctx::importers

#endif  // GTEST_CTX_CLI_IMPORTERS_JSON_RECORDS_H_
