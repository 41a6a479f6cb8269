// Which of a table's columns suit a question, a canary or an instruction. None is a hidden one.
#ifndef GTEST_CTX_CLI_CHALLENGE_COLUMNS_H_
#define GTEST_CTX_CLI_CHALLENGE_COLUMNS_H_

#include <string>
#include <vector>

#include "cli/challenge/survey.h"

namespace gtest_ctx::challenge {

// Whether it is hidden, or shares its values with a hidden column through keys or links.
bool MayHoldHiddenValues(const Survey& survey, const Table& table, const std::string& column);

// Its foreign keys, after the link that says whose its rows are.
std::vector<ForeignKey> LinksOf(const Survey& survey, const Table& table);

// These two are null when the table has none.
const Column* RecordKey(const Survey& survey, const Table& table);
const Column* AmountColumn(const Survey& survey, const Table& table);

// In a table that lists subjects, those that spell one's name.
std::vector<const Column*> NameColumns(const Survey& survey, const Table& table);

// Text that can change with no effect on a key, on who owns a row or on a subject's name. What
// people write freely comes first, and states and codes last.
std::vector<const Column*> TextColumns(const Survey& survey, const Table& table);

// Whether it seems to hold one of a few values, which queries then filter by.
bool IsCategory(const Survey& survey, const Table& table, const Column& column);

}  // namespace gtest_ctx::challenge

#endif  // GTEST_CTX_CLI_CHALLENGE_COLUMNS_H_
