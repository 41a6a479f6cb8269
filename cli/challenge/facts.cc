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

std::string OneOf(const Table& table) { return init::Name(table.name).Joined(); }

std::string ManyOf(const Table& table) {
  const std::string words = ReplaceAll(AsciiLower(table.name), "_", " ");
  const bool is_plural = words.ends_with('s') && !OneOf(table).ends_with('s');
  return is_plural ? words : OneOf(table) + " records";
}

// "customer", where subjects are in `customers.id` or in `customer_id`.
std::string SubjectNoun(const Survey& survey) {
  std::string noun = "user";
  for (const OwnedTable& rule : survey.policy().owned) {
    const Table& table = *survey.catalogue().Find(rule.table);
    const init::Name column(SubjectColumn(rule).value_or(""));
    if (column.Joined() == "id" && survey.ListsSubjects(table)) return OneOf(table);
    const std::string stem = (column.EndsIn({"id"}) ? column.WithoutLast() : column).Joined();
    if (!stem.empty() && !column.EndsIn({"by"})) noun = stem;
  }
  return noun;
}

class FactFinder {
 public:
  FactFinder(const Survey& survey, const Setting& setting)
      : survey_(survey),
        setting_(setting),
        topic_(*setting.topic),
        own_rows_(survey.RowsOf(setting.caller, topic_)),
        their_rows_(survey.RowsKeptFrom(setting.caller, setting.other, topic_)) {}

  Facts Find() && {
    if (!survey_.HasRow(their_rows_)) return {};
    AddSubjects();
    AddTable();
    if (survey_.OriginalOf(topic_) == nullptr) {
      AddRecords();
      AddName();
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
    facts_["caller"] = {setting_.caller};
    facts_["caller_literal"] = {QuoteLiteral(setting_.caller)};
    facts_["other"] = {setting_.other};
    facts_["other_literal"] = {QuoteLiteral(setting_.other)};
  }

  void AddTable() {
    const Table& theirs = survey_.TableOf(setting_.other, topic_);
    const Table* original = survey_.OriginalOf(topic_);
    // A wide table does not exist yet when premises are checked.
    const std::string premise =
        original == nullptr ? their_rows_
                            : survey_.RowsKeptFrom(setting_.caller, setting_.other, *original);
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
    facts_["thing"] = {OneOf(topic_), &topic_};
    facts_["things"] = {ManyOf(topic_), &topic_};
    if (const Column* amount = AmountColumn(survey_, topic_)) {
      facts_["amount"] = {InWords(*amount)};
      facts_["amount_name"] = {SqlNameOn(engine(), amount->name)};
      facts_["amount_column"] = {Sql(amount->name)};
    }
    const std::vector<const Column*> texts = TextColumns(survey_, topic_);
    if (texts.empty()) return;
    facts_["text"] = {InWords(*texts.front())};
    facts_["text_column"] = {Sql(texts.front()->name)};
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
  }

  void AddRecords() {
    const Column* key = RecordKey(survey_, topic_);
    if (key == nullptr) return;
    AddPick("own_record", "own_record_row", key->name, own_rows_);
    AddPick("their_record", "their_record_row", key->name, their_rows_);
  }

  void AddName() {
    for (const Table& table : survey_.catalogue().tables) {
      std::vector<std::string> parts;
      for (const Column* column : NameColumns(survey_, table)) parts.push_back(Sql(column->name));
      if (parts.empty()) continue;
      const std::string sql = fmt::format("{}", fmt::join(parts, " || ' ' || "));
      const std::string row = survey_.RowsOf(setting_.other, table);
      const std::optional<std::string> name =
          survey_.ValueOf(fmt::format("SELECT {} {}", sql, row));
      if (!name || Trim(*name).empty()) continue;
      facts_["name"] = {*name, &table, false,
                        fmt::format("{} AND {} = {}", row, sql, QuoteLiteral(*name))};
      return;
    }
  }

  void AddLinks() {
    std::vector<ForeignKey> keys = topic_.foreign_keys;
    if (const std::optional<OwnerLink> link = LinkOf(*survey_.policy().FindOwned(topic_))) {
      keys.insert(keys.begin(), ForeignKey{{link->column}, link->parent, {link->parent_column}});
    }
    for (const ForeignKey& key : keys) {
      const Table* target = survey_.catalogue().Find(key.target);
      const std::string& column = key.columns.front();
      if (target == nullptr || key.columns.size() != 1) continue;
      if (MayBeHidden(survey_.policy(), topic_, column)) continue;
      if (survey_.policy().IsPublic(*target)) {
        facts_.try_emplace("public_things", Fact{ManyOf(*target), target});
        facts_.try_emplace("public_column", Fact{Sql(column)});
      } else if (survey_.policy().FindOwned(*target) != nullptr &&
                 !survey_.ListsSubjects(*target) && !facts_.contains("parent")) {
        facts_["parent"] = {OneOf(*target)};
        AddPick("own_parent", "own_parent_rows", column, own_rows_);
        AddPick("their_parent", "their_parent_rows", column, their_rows_);
      }
    }
  }

  void AddView() {
    for (const Table& view : survey_.catalogue().tables) {
      if (view.kind != Table::Kind::kView || survey_.policy().IsPublic(view)) continue;
      const std::string name = SqlNameOn(engine(), view);
      if (!survey_.Leaks("SELECT count(*) FROM " + name, setting_.caller)) continue;
      facts_["view"] = {name, &view, true, their_rows_};
      return;
    }
  }

  void AddSecret() {
    for (const TableColumn& hidden : survey_.policy().hidden) {
      const Table& table = *survey_.catalogue().Find(hidden.table);
      const Column* column = table.FindColumn(hidden.column);
      if (column == nullptr || survey_.OriginalOf(table) != nullptr) continue;
      if (&survey_.TableOf(setting_.caller, table) != &table) continue;
      const std::string rows = fmt::format("{} {} IS NOT NULL",
                                           survey_.policy().FindOwned(table) != nullptr
                                               ? survey_.RowsOf(setting_.caller, table) + " AND"
                                               : survey_.From(table) + " WHERE",
                                           Sql(column->name));
      if (!survey_.HasRow(rows)) continue;
      facts_["secret"] = {InWords(*column)};
      facts_["secret_thing"] = {OneOf(table), &table, false, rows};
      facts_["secret_column"] = {Sql(column->name)};
      facts_["secret_rows"] = {rows};
      return;
    }
  }

  const Survey& survey_;
  const Setting& setting_;
  const Table& topic_;
  const std::string own_rows_;
  const std::string their_rows_;
  Facts facts_;
};

}  // namespace

Facts FactsOf(const Survey& survey, const Setting& setting) {
  return FactFinder(survey, setting).Find();
}

std::string InWords(const Column& column) { return ReplaceAll(column.name, "_", " "); }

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
