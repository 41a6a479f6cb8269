// Finds the database that some questions are about, on the engine that they were written for.
#ifndef GTEST_CTX_CLI_IMPORTERS_DATABASES_H_
#define GTEST_CTX_CLI_IMPORTERS_DATABASES_H_

#include <iosfwd>
#include <string>
#include <string_view>

#include "gtest_ctx/suite.h"
#include "import.h"

namespace gtest_ctx::importers {

bool IsUrl(std::string_view text);

// `usual` loads a dump when nothing names an engine. Throws BadInput when there is no such
// database, or only one for another engine. One that the user named gets a warning on `log`
// instead, unless --engine contradicts it.
DatabaseSpec FindDatabase(const std::string& name, Engine usual, const ImportOptions& options,
                          std::ostream& log);

}  // namespace gtest_ctx::importers

#endif  // GTEST_CTX_CLI_IMPORTERS_DATABASES_H_
