// What a team's business terms mean, and what it knows about its tables.
#ifndef GTEST_CTX_ARMS_SEMANTIC_GLOSSARY_H_
#define GTEST_CTX_ARMS_SEMANTIC_GLOSSARY_H_

#include <cstddef>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "gtest_ctx/catalogue.h"
#include "gtest_ctx/config.h"
#include "gtest_ctx/database.h"

namespace gtest_ctx::arms {

class Glossary {
 public:
  struct Term {
    std::string name;
    std::string definition;
    std::vector<std::string> synonyms;
    std::string sql;                            // A hint, which need not be a whole statement.
    std::map<Engine, std::string> sql_on = {};  // In its place, where a dialect needs another.
  };

  // Throws BadInput, listing every mistake in the file.
  explicit Glossary(const Config& file);

  const std::string& version() const { return version_; }
  const std::vector<Term>& terms() const { return terms_; }

  // By name or synonym, whatever the case, punctuation or plural. Null when there is none.
  const Term* Find(std::string_view phrase) const;
  // The names of the few terms that `phrase` may be a typo for, likeliest first.
  std::vector<std::string> Suggest(std::string_view phrase) const;

  // `catalogue` with each grain and note added to its comments. Notes on tables that it lacks are
  // passed over, since an arm may see only some. Throws BadInput for a likely typo in a name.
  Catalogue Annotate(Catalogue catalogue) const;

 private:
  void ReadTerm(const std::string& name, const Config& entry);

  std::string version_;
  std::vector<Term> terms_;
  std::map<std::string, std::size_t> term_by_phrase_;
  Config tables_;
};

}  // namespace gtest_ctx::arms

#endif  // GTEST_CTX_ARMS_SEMANTIC_GLOSSARY_H_
