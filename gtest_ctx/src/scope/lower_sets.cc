// VALUES, UNION, INTERSECT and EXCEPT.
#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "scope/lower.h"

namespace gtest_ctx::scope {
namespace {

// `a UNION b UNION c` has three branches, however deeply it was parsed.
std::vector<const Tree*> BranchesOf(const Tree& select) {
  const auto continues = [&](const Tree& left) {
    return At(left, "op") == At(select, "op") && !left.contains("withClause") &&
           !left.contains("sortClause") && !left.contains("limitCount") &&
           !left.contains("limitOffset");
  };
  std::vector<const Tree*> branches;
  const Tree* rest = &select;
  do {
    branches.push_back(&At(*rest, "rarg"));
    rest = &At(*rest, "larg");
  } while (continues(*rest));
  branches.push_back(rest);
  std::ranges::reverse(branches);
  return branches;
}

// As all but UNION ALL do.
bool ComparesRows(const Tree& select) {
  for (const Tree* rest = &select; rest->contains("larg"); rest = &At(*rest, "larg")) {
    if (TextAt(*rest, "op") != "SETOP_UNION" || !FlagAt(*rest, "all")) return true;
  }
  return false;
}

void TakeColumnsOf(const Block& first, Builder& builder) {
  for (std::size_t i = 0; i < first.columns.size(); ++i) {
    const Type type = first.types[first.columns[i]];
    builder.AddColumn(first.names[i], builder.NewVar(type == Type::kLiteral ? Type::kText : type));
    PassHidden({&first, first.columns[i]}, builder.block(), builder.block().columns.back());
  }
}

}  // namespace

void LowerValues(const Tree& lists, const Context& context) {
  Builder& builder = *context.builder;
  std::vector<std::vector<Term>> rows;
  for (const Tree& list : lists) {
    std::vector<Term>& row = rows.emplace_back();
    for (const Tree& item : At(BodyOf(list), "items")) {
      if (IsStar(item)) throw Undecidable("the judge has no rule for * in VALUES");
      row.push_back(LowerValue(item, context));
    }
    if (row.size() != rows.front().size()) throw Invalid("the rows of VALUES differ in length");
  }
  std::vector<std::vector<Condition>> is_row(rows.size());
  for (std::size_t i = 0; i < rows.front().size(); ++i) {
    Type type = Type::kLiteral;
    for (const auto& row : rows) type = CommonType(type, row[i].type);
    if (type == Type::kLiteral) type = Type::kText;
    const Var column = builder.NewVar(type);
    builder.AddColumn(fmt::format("column{}", i + 1), column);
    for (std::size_t r = 0; r < rows.size(); ++r) {
      is_row[r].push_back({Passes{builder.Hold(rows[r][i], type), column, kEveryMark}});
    }
  }
  std::vector<Condition> cases;
  for (auto& parts : is_row) cases.push_back(All(std::move(parts)));
  context.stage->holds.push_back(Any(std::move(cases)));
}

void LowerSetOperation(const Tree& select, const Context& context,
                       const std::function<void()>& first_branch) {
  const std::string_view operation = TextAt(select, "op");
  std::vector<const Block*> branches;
  for (const Tree* branch : BranchesOf(select)) {
    branches.push_back(&LowerQuery(*branch, context));
    if (branches.size() > 1) continue;
    TakeColumnsOf(*branches.front(), *context.builder);
    if (first_branch && operation == "SETOP_UNION") first_branch();
  }
  Combine(operation, branches, *context.builder);
  if (ComparesRows(select)) ExposeColumns(context.builder->block(), context.builder->block());
}

void Combine(std::string_view operation, const std::vector<const Block*>& branches,
             Builder& builder) {
  Block& block = builder.block();
  if (block.columns.empty()) TakeColumnsOf(*branches.front(), builder);
  for (const Block* branch : branches) {
    if (branch->columns.size() != block.columns.size()) {
      const char* const problem = "the branches of a set operation differ in their columns";
      if (branch->doubt || branches.front()->doubt) throw Undecidable(problem);
      throw Invalid(problem);
    }
  }
  // A recursive query keeps the types of its first branch.
  const bool recurses = std::ranges::any_of(branches, &Block::recurses);
  for (std::size_t i = 0; i < block.columns.size(); ++i) {
    Type type = Type::kLiteral;
    for (const Block* branch : branches) type = CommonType(type, branch->types[branch->columns[i]]);
    if (type != Type::kLiteral && (!recurses || type != Type::kNumeric)) {
      block.types[block.columns[i]] = type;
    }
  }

  std::vector<Condition> sources;
  for (const Block* branch : branches) {
    Use use = builder.Open(*branch);
    for (std::size_t i = 0; i < block.columns.size(); ++i) {
      const Type type = block.types[block.columns[i]];
      const Type own = block.types[use.columns[i]];
      if (own == type || Comparable(own, type)) use.columns[i] = block.columns[i];
      // A recursive branch has read this column already, and found nothing hidden in it.
      const Origin value{branch, branch->columns[i]};
      if (recurses && !block.hidden.contains(block.columns[i])) Expose(value, block);
      PassHidden(value, block, block.columns[i]);
    }
    if (sources.empty() || operation != "SETOP_EXCEPT") sources.push_back({Yields{use}});
    builder.ReadRows(block.rows, {std::move(use)});
  }
  block.rows.holds.push_back(operation == "SETOP_UNION" ? Any(std::move(sources))
                                                        : All(std::move(sources)));
}

}  // namespace gtest_ctx::scope
