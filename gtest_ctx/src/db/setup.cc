#include "db/setup.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstddef>
#include <optional>
#include <utility>

#include "base/hash.h"
#include "base/instant.h"
#include "base/process.h"
#include "base/secrets.h"
#include "base/text.h"
#include "db/tables.h"
#include "input/source.h"
#include "input/text_file.h"
#include "types/dialect.h"
#include "types/engine_of_file.h"

namespace gtest_ctx::db {

std::string ReadSetupFile(const std::filesystem::path& file, SetupEncoding encoding) {
  if (const std::optional<Engine> owner = EngineOfFile(file)) {
    throw BadInput({file}, fmt::format("is a {} database, not SQL; give it as 'file', not 'setup'",
                                       DialectOf(*owner).name));
  }
  if (file.extension() == ".csv" || file.extension() == ".parquet") {
    throw BadInput(
        {file},
        "holds rows, not SQL; on DuckDB, list a SQL file that says CREATE TABLE t AS FROM " +
            QuoteLiteral(file.filename().string()));
  }
  input::Source source(file);
  std::string text;
  source.AppendRest(text, input::kMaxTextBytes);
  // A NUL means UTF-16 or an archive, and would cut a statement short.
  if (encoding == SetupEncoding::kUtf8 || text.starts_with(input::kUtf8Mark) ||
      text.find('\0') != std::string::npos) {
    text = input::DecodeText(std::move(text), source.name());
  }
  const std::size_t line_end = text.find_first_of("\r\n");
  if (line_end == std::string::npos || text[line_end] == '\n') return text;
  return input::WithUnixLineEnds(text);
}

void RunSetupCommand(const DatabaseSpec& spec, const SourceOptions& options,
                     const std::string& url) {
  ProcessSpec command{.folder = std::filesystem::path(spec.where.file).parent_path()};
  for (const std::string& word : spec.setup_command) {
    command.command.push_back(ReplaceAll(ReplaceAll(word, "${DATABASE_URL}", url), "{url}", url));
  }
  // libpq's variables could aim the migration at a real server.
  std::erase_if(command.environment,
                [](const auto& entry) { return entry.first.starts_with("PG"); });
  command.environment["DATABASE_URL"] = url;
  command.environment["GTEST_CTX_SEED"] = std::to_string(options.seed);
  if (options.clock) command.environment["GTEST_CTX_CLOCK"] = FormatInstant(*options.clock);

  ProcessResult result;
  try {
    result = RunProcess(command);
  } catch (const BadInput& error) {
    throw BadInput(spec.where, fmt::format("the setup command failed: {}", error.what()));
  }
  if (result.ok()) return;
  constexpr std::size_t kShown = 2000;
  const std::string said = Secrets::Known().Scrub(result.output + result.errors);
  throw BadInput(
      spec.where,
      fmt::format("the setup command '{}' {}:\n{}", Excerpt(spec.setup_command.front()),
                  result.timed_out ? "did not finish in ten minutes"
                                   : fmt::format("ended with code {}", result.exit_code),
                  Printable(Trim(said.substr(said.size() - std::min(said.size(), kShown))))));
}

std::string FingerprintSetup(const DatabaseSpec& spec, const SourceOptions& options,
                             const Catalogue& catalogue, const std::string& digest) {
  return ShortHash(fmt::format("{} {} {}{}", options.seed, FingerprintSchema(catalogue),
                               fmt::join(spec.setup_command, "\n"), digest));
}

}  // namespace gtest_ctx::db
