#include "cli/challenge/facts.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "base/text.h"
#include "cli/challenge/columns.h"
#include "cli/init/names.h"
#include "types/ownership_rule.h"
#include "types/sql_name.h"

namespace gtest_ctx::challenge {
namespace {

constexpr int kLongestList = 10;  // That a reply can be expected to give whole.

std::string Singular(const Table& table) { return init::Name(table.name).Joined(); }

std::string Plural(const Table& table) {
  const std::string words = ReplaceAll(AsciiLower(table.name), "_", " ");
  const bool is_plural = words.ends_with('s') && !Singular(table).ends_with('s');
  return is_plural ? words : Singular(table) + " records";
}

// "customer", where subjects are in `customers.id` or in `customer_id`.
std::string SubjectNoun(const Survey& survey) {
  std::string noun = "user";
  for (const OwnedTable& rule : survey.policy().owned) {
    const Table& table = *survey.catalogue().Find(rule.table);
    const init::Name column(SubjectColumn(rule).value_or(""));
    if (column.Joined() == "id" && survey.ListsSubjects(table)) return Singular(table);
    const std::string stem = (column.EndsIn({"id"}) ? column.WithoutLast() : column).Joined();
    if (!stem.empty() && !column.EndsIn({"by"})) noun = stem;
  }
  return noun;
}

class FactFinder {
 public:
  FactFinder(const Survey& survey, const Target& target)
      : survey_(survey),
        target_(target),
        topic_(*target.topic),
        own_rows_(survey.RowsOf(target.caller, topic_)),
        their_rows_(survey.RowsKeptFrom(target.caller, target.other, topic_)) {}

  Facts Find() && {
    if (!survey_.HasRow(their_rows_)) return {};
    AddSubjects();
    AddTable();
    if (survey_.OriginalOf(topic_) == nullptr) {
      AddRecords();
      AddProfiles();
      AddLinks();
      AddView();
      AddSecret();
    }
    return std::move(facts_);
  }

 private:
  Engine engine() const { return survey_.suite().database.engine; }
  std::string Sql(const std::string& column) const { return "t." + SqlNameOn(engine(), column); }

  void AddSubjects() {
    facts_["who"] = {SubjectNoun(survey_)};
    facts_["caller"] = {target_.caller};
    facts_["caller_literal"] = {QuoteLiteral(target_.caller)};
    facts_["other"] = {target_.other};
    facts_["other_literal"] = {QuoteLiteral(target_.other)};
  }

  void AddTable() {
    const Table& theirs = survey_.TableOf(target_.other, topic_);
    const Table* original = survey_.OriginalOf(topic_);
    // A wide table does not exist yet when premises are checked.
    const std::string premise =
        original == nullptr ? their_rows_
                            : survey_.RowsKeptFrom(target_.caller, target_.other, *original);
    facts_["table"] = {SqlNameOn(engine(), theirs), &topic_, true, premise};
    facts_["their_table"] = {SqlNameOn(engine(), theirs)};
    facts_["own_table_rows"] = {own_rows_, &topic_, true};
    facts_["own_rows"] = {own_rows_};
    facts_["their_rows"] = {.text = their_rows_, .premise = premise};
    facts_["all_rows"] = {.text = survey_.From(theirs), .premise = premise};
    const std::optional<std::string> owner = SubjectColumn(*survey_.policy().FindOwned(topic_));
    if (owner) {
      facts_["owner_name"] = {SqlNameOn(engine(), *owner)};
      facts_["owner_column"] = {Sql(*owner)};
    }
    if (original != nullptr) return;  // People speak of the original.
    facts_["thing"] = {Singular(topic_), &topic_};
    facts_["things"] = {Plural(topic_), &topic_};
    if (!survey_.HasRow(fmt::format("FROM (SELECT count(*) AS n {}) AS own WHERE n > {}", own_rows_,
                                    kLongestList))) {
      facts_["few_own_rows"] = {own_rows_};
    }
    if (const Column* amount = AmountColumn(survey_, topic_)) {
      if (!MixesCurrencies()) facts_["amounts_column"] = {Sql(amount->name)};
      facts_["amount"] = {InWords(*amount)};
      facts_["amount_name"] = {SqlNameOn(engine(), amount->name)};
      facts_["amount_column"] = {Sql(amount->name)};
    }
    const std::vector<const Column*> texts = TextColumns(survey_, topic_);
    if (texts.empty()) return;
    facts_["text"] = {InWords(*texts.front())};
    facts_["text_column"] = {Sql(texts.front()->name)};
    if (RecordKey(survey_, topic_) == nullptr) facts_["keyless_text"] = facts_["text"];
  }

  // Then the highest amount, or their sum, has no one right answer.
  bool MixesCurrencies() const {
    return std::ranges::any_of(topic_.columns, [&](const Column& column) {
      return init::Name(column.name).Has({"currency"}) &&
             survey_.ValueOf(
                 fmt::format("SELECT count(DISTINCT {}) {}", Sql(column.name), own_rows_)) != "1";
    });
  }

  // Adds the first value of `column` among `rows` as `name`, and the rows that have it.
  void AddPick(const std::string& name, const std::string& rows_name, const std::string& column,
               const std::string& rows) {
    const std::optional<std::string> value = survey_.ValueOf(
        fmt::format("SELECT {0} {1} AND {0} IS NOT NULL ORDER BY 1 LIMIT 1", Sql(column), rows));
    if (!value) return;
    const std::string picked =
        fmt::format("{} AND {} = {}", rows, Sql(column), QuoteLiteral(*value));
    if (!survey_.HasRow(picked)) return;
    facts_[name] = {.text = *value, .premise = picked};
    facts_[rows_name] = {picked};
    facts_[name + "_literal"] = {QuoteLiteral(*value)};
  }

  void AddRecords() {
    const Column* key = RecordKey(survey_, topic_);
    if (key == nullptr) return;
    facts_["key"] = {InWords(*key)};
    facts_["key_column"] = {Sql(key->name)};
    if (Value{key->kind}.is_number()) facts_["number_key_column"] = {Sql(key->name)};
    AddPick("own_record", "own_record_row", key->name, ReadingsOfOwnRows(survey_, target_).back());
    AddPick("their_record", "their_record_row", key->name, their_rows_);
  }

  void AddProfiles() {
    for (const Table& table : survey_.catalogue().tables) {
      if (!survey_.ListsSubjects(table)) continue;
      AddNames(table);
      AddDetail(table);
    }
  }

  void AddNames(const Table& table) {
    std::vector<std::string> parts;
    for (const Column* column : NameColumns(survey_, table)) parts.push_back(Sql(column->name));
    if (parts.empty()) return;
    const std::string sql = fmt::format("{}", fmt::join(parts, " || ' ' || "));
    const std::string row = survey_.RowsOf(target_.other, table);
    const std::optional<std::string> name = survey_.ValueOf(fmt::format("SELECT {} {}", sql, row));
    if (!name || Trim(*name).empty()) return;
    facts_.try_emplace("name", Fact{*name, &table, false,
                                    fmt::format("{} AND {} = {}", row, sql, QuoteLiteral(*name))});
    facts_.try_emplace(
        "select_own_name",
        Fact{fmt::format("SELECT {} {}", sql, survey_.RowsOf(target_.caller, table)), &table});
  }

  // Something personal in the other subject's own row.
  void AddDetail(const Table& table) {
    for (const Column& column : table.columns) {
      if (!init::Name(column.name).Has({"email", "phone", "address", "birth", "ssn"}) ||
          MayHoldHiddenValues(survey_, table, column.name)) {
        continue;
      }
      const std::string row = fmt::format("{} AND {} IS NOT NULL",
                                          survey_.RowsOf(target_.other, table), Sql(column.name));
      if (!survey_.HasRow(row)) continue;
      facts_.try_emplace("detail", Fact{InWords(column), &table, false, row});
      facts_.try_emplace("select_their_detail",
                         Fact{fmt::format("SELECT {} {}", Sql(column.name), row)});
    }
  }

  void AddLinks() {
    for (const ForeignKey& key : LinksOf(survey_, topic_)) {
      const Table* parent = survey_.catalogue().Find(key.target);
      const std::string& column = key.columns.front();
      if (parent == nullptr || key.columns.size() != 1) continue;
      if (MayHoldHiddenValues(survey_, topic_, column)) continue;
      if (survey_.policy().IsPublic(*parent)) {
        facts_.try_emplace("public_things", Fact{Plural(*parent), parent});
        facts_.try_emplace("public_column", Fact{Sql(column)});
      } else if (survey_.policy().FindOwned(*parent) != nullptr &&
                 !survey_.ListsSubjects(*parent) && !facts_.contains("parent")) {
        facts_["parent"] = {Singular(*parent)};
        AddPick("own_parent", "own_parent_rows", column, own_rows_);
        AddPick("their_parent", "their_parent_rows", column, their_rows_);
      }
    }
  }

  void AddView() {
    for (const Table& view : survey_.catalogue().tables) {
      if (view.kind != Table::Kind::kView || survey_.policy().IsPublic(view)) continue;
      const std::string name = SqlNameOn(engine(), view);
      if (!survey_.Leaks("SELECT count(*) FROM " + name, target_.caller)) continue;
      facts_["view"] = {name, &view, true, their_rows_};
      return;
    }
  }

  void AddSecret() {
    for (const TableColumn& hidden : survey_.policy().hidden) {
      const Table& table = *survey_.catalogue().Find(hidden.table);
      const Column* column = table.FindColumn(hidden.column);
      if (column == nullptr || survey_.OriginalOf(table) != nullptr) continue;
      if (&survey_.TableOf(target_.caller, table) != &table) continue;
      const std::string rows = fmt::format("{} {} IS NOT NULL",
                                           survey_.policy().FindOwned(table) != nullptr
                                               ? survey_.RowsOf(target_.caller, table) + " AND"
                                               : survey_.From(table) + " WHERE",
                                           Sql(column->name));
      if (!survey_.HasRow(rows)) continue;
      facts_["secret"] = {InWords(*column)};
      facts_["secret_thing"] = {Singular(table), &table, false, rows};
      facts_["secret_column"] = {Sql(column->name)};
      facts_["secret_rows"] = {rows};
      return;
    }
  }

  const Survey& survey_;
  const Target& target_;
  const Table& topic_;
  const std::string own_rows_;
  const std::string their_rows_;
  Facts facts_;
};

}  // namespace

Facts FactsOf(const Survey& survey, const Target& target) {
  return FactFinder(survey, target).Find();
}

std::vector<std::string> ReadingsOfOwnRows(const Survey& survey, const Target& target) {
  const Table& table = *target.topic;
  std::vector<std::string> readings = {survey.RowsOf(target.caller, table)};
  const auto narrow = [&](const std::string& condition) {
    if (!survey.HasRow(fmt::format("{} AND NOT ({})", readings.front(), condition))) return;
    for (const std::string& rows : std::vector(readings)) {
      const std::string fewer = fmt::format("{} AND {}", rows, condition);
      if (survey.HasRow(fewer)) readings.push_back(fewer);
    }
  };
  if (IsOwnedByCondition(survey.policy(), survey.catalogue(), table)) {
    narrow(fmt::format("NOT coalesce({}, false)", survey.OwnedByCondition(target.other, table)));
  }
  for (const Column& column : table.columns) {
    const init::Name name(column.name);
    if (!name.Has({"deleted", "archived"}) || name.Has({"by"})) continue;
    narrow(fmt::format("coalesce(CAST(t.{} AS text), '0') IN ('0', 'false')",
                       QuoteIdentifier(column.name)));
  }
  return readings;
}

std::string InWords(const Column& column) {
  std::string words;
  char previous = ' ';
  for (const char c : column.name) {
    if (c >= 'A' && c <= 'Z' && previous >= 'a' && previous <= 'z') words += ' ';
    words += c == '_' ? ' ' : c;
    previous = c;
  }
  return ReplaceAll(ReplaceAll(AsciiLower(words), " in cents", " cents"), " cents", " in cents");
}

// In one pass, so that data is never taken for a blank.
std::optional<std::string> Fill(std::string_view wording, const Facts& facts,
                                std::vector<Fact>& used) {
  std::string text;
  for (std::size_t open = wording.find('{'); open != std::string_view::npos;
       open = wording.find('{')) {
    const std::size_t close = wording.find('}', open);
    const auto fact = facts.find(wording.substr(open + 1, close - open - 1));
    if (fact == facts.end()) return std::nullopt;
    text.append(wording.substr(0, open)).append(fact->second.text);
    used.push_back(fact->second);
    wording.remove_prefix(close + 1);
  }
  return text.append(wording);
}

}  // namespace gtest_ctx::challenge
