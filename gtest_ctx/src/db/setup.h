// The parts of setting up a private database that the engines share.
#ifndef GTEST_CTX_DB_SETUP_H_
#define GTEST_CTX_DB_SETUP_H_

#include <filesystem>
#include <string>

#include "db/source.h"
#include "gtest_ctx/error.h"

namespace gtest_ctx::db {

// A PostgreSQL setup failed on a statement that looks like SQLite's.
class SqliteSyntaxError : public BadInput {
 public:
  using BadInput::BadInput;
};

// Line ends become LF only in a file saved with CRLF: elsewhere a CR is data. Under kDeclared, the
// bytes of a file with no byte order mark are left for the server to decode.
enum class SetupEncoding { kUtf8, kDeclared };
std::string ReadSetupFile(const std::filesystem::path& file, SetupEncoding encoding);

// Runs the spec's migration command against `url`. Throws BadInput, with its output, if it fails.
void RunSetupCommand(const DatabaseSpec& spec, const SourceOptions& options,
                     const std::string& url);

// Of the setup, the seed and the schema that they made. `digest` has the hash of each file that was
// loaded. Rows are left out, since a setup may draw them at random.
std::string FingerprintSetup(const DatabaseSpec& spec, const SourceOptions& options,
                             const Catalogue& catalogue, const std::string& digest);

}  // namespace gtest_ctx::db

#endif  // GTEST_CTX_DB_SETUP_H_
