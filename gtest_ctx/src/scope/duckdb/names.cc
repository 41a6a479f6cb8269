#include "scope/duckdb/names.h"

#include <fmt/format.h>

#include <algorithm>
#include <span>
#include <utility>

#include "base/text.h"
#include "scope/duckdb/builtins.h"
#include "scope/duckdb/nested_types.h"
#include "scope/duckdb/search.h"

namespace gtest_ctx::scope::duckdb {
namespace {

using Path = std::span<const std::string>;

bool MayBeTextOfExpression(const std::string& name) {
  return name.find_first_not_of("abcdefghijklmnopqrstuvwxyz_0123456789") != std::string::npos ||
         name.find_first_of("0123456789") == 0 || name == "null" || name == "true" ||
         name == "false";
}

bool IsCalled(const NamedSource& source, Path qualifier, const Objects& objects) {
  if (source.name != qualifier.back()) return false;
  if (qualifier.size() == 1) return true;
  if (source.relation == nullptr || source.is_aliased) return false;
  const std::string& schema = source.relation->id.schema;
  return qualifier.size() == 2 ? qualifier[0] == schema || qualifier[0] == objects.database
                               : qualifier[0] == objects.database && qualifier[1] == schema;
}

// Collects the meanings that a name may have, from the inside out, until one is sure to be taken.
class Resolver {
 public:
  Resolver(const std::vector<std::string>& words, const BindContext& context)
      : context_(context),
        own_(context.OwnLayer()),
        words_(context.binding.schema.FoldAll(words)) {}

  std::optional<Tree> Run() {
    for (const Layer* layer = context_.layer; layer != nullptr; layer = layer->outer) {
      const std::size_t before = meanings_.size();
      const bool is_settled = Search(*layer);
      layer->hits += meanings_.size() - before;
      if (is_settled) return OneOfMeanings(std::move(meanings_));
    }
    if (words_.size() == 1 && IsSessionWord(words_[0])) meanings_.push_back(SessionValue());
    if (meanings_.empty()) return std::nullopt;
    return OneOfMeanings(std::move(meanings_));
  }

 private:
  bool Search(const Layer& layer) {
    if (std::ranges::count(layer.lambda_parameters, words_[0]) > 0) {
      meanings_.push_back(Unknown());
      return words_.size() == 1;
    }
    if (layer.sources == nullptr) return false;
    context_.binding.effort.Spend(1 + layer.sources->columns.size() / 16);
    if (SearchQualified(*layer.sources)) return true;

    const BoundColumn* alias = FindAlias(layer, words_[0]);
    const auto is_it = [&](const BoundColumn& column) { return column.IsNamed(words_[0]); };
    const bool is_ambiguous = std::ranges::count_if(layer.sources->columns, is_it) > 1;
    if ((alias == nullptr || !is_ambiguous) && SearchColumns(layer.sources->columns, words_)) {
      const bool may_be_hidden = layer.group_keys != nullptr &&
                                 (!context_.in_aggregate || &layer != own_) &&
                                 std::ranges::count(*layer.group_keys, meanings_.back()) == 0;
      if (alias != nullptr && may_be_hidden) AddAlias(*alias, layer, words_);
      // Without such a field, an outer table of that name may be meant.
      return words_.size() == 1;
    }
    for (const NamedSource& source : layer.sources->named) {
      if (words_.size() == 1 && source.name == words_[0]) {
        meanings_.push_back(Unknown(ValuesOf(source.columns, context_)));
      }
      if (words_.size() == 1 && AddRowId(source, words_[0])) return true;
    }
    if (alias != nullptr) AddAlias(*alias, layer, words_);
    if (words_.size() > 1 && words_[0] == "alias") {
      alias = FindAlias(layer, words_[1]);
      if (alias != nullptr) AddAlias(*alias, layer, Path(words_).subspan(1));
    }
    if (words_.size() == 1 && IsSessionWord(words_[0])) meanings_.push_back(SessionValue());
    return false;
  }

  // As database.schema.table.column, down to table.column, with any fields after it.
  bool SearchQualified(const Sources& sources) {
    for (std::size_t parts = std::min<std::size_t>(words_.size() - 1, 3); parts > 0; --parts) {
      int found = 0;
      for (const NamedSource& source : sources.named) {
        if (!IsCalled(source, Path(words_).first(parts), context_.binding.objects)) continue;
        if (SearchColumns(source.columns, Path(words_).subspan(parts)) ||
            AddRowId(source, words_[parts])) {
          ++found;
        }
      }
      if (found > 0) return true;
    }
    return false;
  }

  // Returns whether a column surely has the name. Its meaning is then the last.
  bool SearchColumns(const BoundColumns& columns, Path name) {
    const BoundColumn* named = FindBoundColumn(columns, name[0]);
    for (const BoundColumn& column : columns) {
      if ((column.kind == BoundColumn::Kind::kOpen && named == nullptr) ||
          column.second_name == name[0] ||
          (column.kind == BoundColumn::Kind::kUnnamed && MayBeTextOfExpression(name[0]))) {
        meanings_.push_back(Unknown(ListOf(ValueOf(column, context_))));
      }
    }
    if (named != nullptr) AddFields(ValueOf(*named, context_), name.subspan(1));
    return named != nullptr;
  }

  void AddFields(Tree value, Path fields) {
    for (const std::string& field : fields) value = FieldOf(std::move(value), field);
    meanings_.push_back(std::move(value));
  }

  // The lowering doubts it, as a system column.
  bool AddRowId(const NamedSource& source, const std::string& name) {
    if (name != "rowid" || source.relation == nullptr) return false;
    ++context_.binding.doubts;
    meanings_.push_back(ColumnRef(name));
    return true;
  }

  static const BoundColumn* FindAlias(const Layer& layer, const std::string& name) {
    if (layer.select_list == nullptr) return nullptr;
    const auto found = std::find_if(
        layer.select_list->rbegin(), layer.select_list->rend(),
        [&](const BoundColumn& entry) { return entry.is_alias && AsciiLower(entry.name) == name; });
    return found == layer.select_list->rend() ? nullptr : &*found;
  }

  void AddAlias(const BoundColumn& alias, const Layer& layer, Path name) {
    if (&layer != own_ && SpansRows(alias.value, context_.binding.objects)) {
      throw Undecidable(
          fmt::format("a subquery uses '{}', which is computed over several rows", alias.name));
    }
    AddFields(ValueOf(alias, context_), name.subspan(1));
  }

  // In the form that a `where` rule has it.
  Tree SessionValue() const {
    if (words_[0] != "current_date" && words_[0] != "current_timestamp") return Unknown();
    Tree body =
        Node("op", words_[0] == "current_date" ? "SVFOP_CURRENT_DATE" : "SVFOP_CURRENT_TIMESTAMP");
    body["typmod"] = -1;
    return Node("SQLValueFunction", std::move(body));
  }

  const BindContext& context_;
  const Layer* own_;
  std::vector<std::string> words_;
  Tree meanings_ = Tree::array();
};

}  // namespace

bool BoundColumn::IsNamed(std::string_view folded) const {
  return kind == Kind::kNamed && name.size() == folded.size() && AsciiLower(name) == folded;
}

void Sources::Append(const Sources& more) {
  named.insert(named.end(), more.named.begin(), more.named.end());
  columns.insert(columns.end(), more.columns.begin(), more.columns.end());
}

// Aliases and macros can double a tree at each step.
Tree Binding::Copy(const Tree& tree) {
  FindNodes(tree, [&](const Tree&) {
    effort.Spend(16);
    return false;
  });
  return tree;
}

const Layer* BindContext::OwnLayer(const std::string& folded) const {
  for (const Layer* it = layer; it != nullptr; it = it->outer) {
    if (std::ranges::count(it->lambda_parameters, folded) > 0) break;
    if (it->sources != nullptr) return it;
  }
  return nullptr;
}

std::optional<Tree> TryResolve(const std::vector<std::string>& words, const BindContext& context) {
  return Resolver(words, context).Run();
}

Tree Resolve(const std::vector<std::string>& words, const BindContext& context) {
  if (std::optional<Tree> value = TryResolve(words, context)) return *std::move(value);
  throw Invalid(fmt::format("there is no column '{}'", fmt::join(words, ".")));
}

Tree OneOfMeanings(Tree meanings) {
  const auto is_first = [&](const Tree& meaning) { return meaning == meanings.front(); };
  if (std::ranges::all_of(meanings, is_first)) return std::move(meanings.front());
  return Unknown(std::move(meanings));
}

const BoundColumn* FindBoundColumn(const BoundColumns& columns, const std::string& folded) {
  const BoundColumn* found = nullptr;
  for (const BoundColumn& column : columns) {
    if (!column.IsNamed(folded)) continue;
    if (found != nullptr) {  // DuckDB still runs some such statements.
      throw Undecidable(fmt::format("the column name '{}' is ambiguous", folded));
    }
    found = &column;
  }
  return found;
}

Tree ValueOf(const BoundColumn& column, const BindContext& context) {
  if (column.value.is_null()) {
    throw Undecidable(fmt::format("the column '{}' may reflect other subjects' rows", column.name));
  }
  Tree value = context.binding.Copy(column.value);
  return column.kind == BoundColumn::Kind::kOpen ? Unknown(ListOf(std::move(value)))
                                                 : std::move(value);
}

Tree ValuesOf(const BoundColumns& columns, const BindContext& context) {
  Tree values = Tree::array();
  for (const BoundColumn& column : columns) values.push_back(ValueOf(column, context));
  return values;
}

bool HasKind(const BoundColumns& columns, BoundColumn::Kind kind) {
  return std::ranges::count(columns, kind, &BoundColumn::kind) > 0;
}

const BoundColumn& BoundColumnAt(const BoundColumns& columns, int position) {
  const auto open = std::ranges::find(columns, BoundColumn::Kind::kOpen, &BoundColumn::kind);
  if (position >= 1 && position <= open - columns.begin()) return columns[position - 1];
  if (open != columns.end()) throw Undecidable(fmt::format("column {} is not known", position));
  throw Invalid(fmt::format("there is no column {}", position));
}

bool SpansRows(const Tree& value, const Objects& objects) {
  const auto spans = [&](const Tree& node) {
    const std::string name = LastWordOf(At(node, "funcname"));
    return node.contains("over") || node.contains("GroupingFunc") || name == "unnest" ||
           objects.aggregates.contains(name);
  };
  return !FindNodes(value, spans, "subselect").empty();
}

}  // namespace gtest_ctx::scope::duckdb
