// DuckDB expands a macro as text, before it looks at names. So a column in an argument can come to
// mean one of the macro's own tables, and a common table can take the place of one that it reads.
// Both make real leaks, so the same is done here.
#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <utility>

#include "base/text.h"
#include "scope/duckdb/bind.h"
#include "scope/duckdb/search.h"
#include "scope/duckdb/serialized.h"

namespace gtest_ctx::scope::duckdb {
namespace {

using Arguments = std::map<std::string, Tree>;  // By parameter.

// Nothing if the call does not fit. A parameter that it leaves out must have a default.
std::optional<Arguments> MatchArguments(const Macro& macro, const Tree& call) {
  Arguments arguments;
  for (const Tree& argument : At(call, "arguments")) {
    std::string name = AsciiLower(TextAt(argument, "name"));
    if (name.empty() && arguments.size() < macro.parameters.size()) {
      name = macro.parameters[arguments.size()].name;
    }
    if (std::ranges::count(macro.parameters, name, &Macro::Parameter::name) == 0) return {};
    arguments[name] = At(argument, "expression");
    arguments[name].erase("alias");
  }
  return arguments;
}

const Macro& ChooseOverload(const std::vector<Macro>& overloads, const Tree& call) {
  std::vector<const Macro*> fitting;
  for (const Macro& macro : overloads) {
    if (MatchArguments(macro, call)) fitting.push_back(&macro);
  }
  const std::string_view name = TextAt(call, "function_name");
  if (fitting.empty()) throw Invalid(fmt::format("the macro {}() takes other arguments", name));
  // If one with defaults fitted as well, DuckDB would refuse the call.
  const auto takes_more = [&](const Macro* macro) {
    return macro->parameters.size() > At(call, "arguments").size();
  };
  const auto is_typed = [](const Macro* macro) {
    return std::ranges::any_of(macro->parameters, [](const auto& it) { return !it.type.empty(); });
  };
  if (fitting.size() > 1 && std::ranges::none_of(fitting, is_typed)) {
    std::erase_if(fitting, takes_more);
  }
  if (fitting.size() != 1) {
    throw Undecidable(fmt::format("it is unclear which overload of {}() is called", name));
  }
  return *fitting[0];
}

bool IsLambda(const Tree& node) { return TextAt(node, "syntax_type") == "LAMBDA_KEYWORD"; }

bool IsMethodCall(const Tree& node) {
  return node.contains("function_name") && At(At(node, "qualified_name"), "path").size() > 1;
}

// The column of the caller's own FROM that the first of the words names, if there is just one.
const BoundColumn* OwnColumn(const Tree& words, const BindContext& context) {
  const std::string name = AsciiLower(words.at(0).get<std::string>());
  const Layer* layer = context.OwnLayer(name);
  const auto is_it = [&](const BoundColumn& column) { return column.IsNamed(name); };
  if (layer == nullptr || std::ranges::count_if(layer->sources->columns, is_it) != 1)
    return nullptr;
  return FindBoundColumn(layer->sources->columns, name);
}

void QualifyColumn(Tree& reference, const BindContext& context) {
  const Tree& words = At(reference, "column_names");
  const BoundColumn* column = OwnColumn(words, context);
  if (column == nullptr || reference.contains("meaning_at_call")) return;
  const Layer& layer = *context.OwnLayer();
  const auto is_alias = [&](const BoundColumn& entry) {
    return entry.is_alias && entry.IsNamed(AsciiLower(column->name));
  };
  const bool may_be_alias =
      layer.group_keys != nullptr && std::ranges::any_of(*layer.select_list, is_alias);
  if (context.qualifies == Qualifies::kYes && words.size() == 1 && !may_be_alias &&
      !column->source.empty() && column->source != "unnamed_subquery") {
    reference["column_names"] = ListOf(column->source, column->name);
  } else {
    reference["meaning_at_call"] = Resolve(TextsOf(words), context);
  }
}

// In some clauses `id` has become `t.id` by the time that the macro is expanded.
void QualifyColumns(Tree& argument, const BindContext& context) {
  if (context.qualifies == Qualifies::kNo) return;
  const Effort::Level level(context.binding.effort);
  const auto is_part = [&](const Tree& node) {
    return node.contains("column_names") || IsLambda(node) ||
           (IsMethodCall(node) && OwnColumn(node["qualified_name"]["path"], context) != nullptr);
  };
  for (Tree* node : FindNodes(argument, is_part, "subquery")) {
    if (IsLambda(*node)) {
      const Layer layer{.outer = context.layer, .lambda_parameters = ParametersOfLambda(*node)};
      QualifyColumns((*node)["expr"], context.Under(layer, context.qualifies));
    } else if (IsMethodCall(*node)) {
      *node = MethodAsCall(std::move(*node));
      QualifyColumns(*node, context);
    } else {
      QualifyColumn(*node, context);
    }
  }
}

Tree CastAsDeclared(Tree argument, const std::string& type) {
  sql::Parsed cast = ParseWithDuckDb(fmt::format("SELECT CAST(NULL AS {})", type));
  if (cast.status != sql::Parsed::Status::kRead) throw Undecidable(cast.problem);
  Tree node = std::move(cast.tree["select_list"].at(0));
  node["child"] = std::move(argument);
  return node;
}

void Substitute(Tree& body, const Arguments& arguments, const BindContext& context) {
  const Effort::Level level(context.binding.effort);
  const auto parameter_in = [&](const Tree& words) {
    return words.empty() ? arguments.end()
                         : arguments.find(AsciiLower(words[0].get<std::string>()));
  };
  const auto is_method = [&](const Tree& node) {
    return IsMethodCall(node) && parameter_in(node["qualified_name"]["path"]) != arguments.end();
  };
  const auto is_part = [&](const Tree& node) {
    return node.contains("column_names") || IsLambda(node) || is_method(node);
  };
  for (Tree* node : FindNodes(body, is_part)) {
    if (IsLambda(*node)) {
      Arguments visible = arguments;
      for (const std::string& name : ParametersOfLambda(*node)) visible.erase(name);
      Substitute((*node)["expr"], visible, context);
    } else if (is_method(*node)) {
      *node = MethodAsCall(std::move(*node));
      Substitute(*node, arguments, context);
    } else if (const auto found = parameter_in((*node)["column_names"]); found != arguments.end()) {
      if ((*node)["column_names"].size() > 1) {
        throw Undecidable(fmt::format("'{}' may be a macro's parameter or a table", found->first));
      }
      const std::string alias(TextAt(*node, "alias"));
      *node = context.binding.Copy(found->second);
      (*node)["alias"] = alias;
    }
  }
}

}  // namespace

const std::vector<Macro>* FindMacro(const std::vector<std::string>& name, bool is_table,
                                    const BindContext& context) {
  const Objects& objects = context.binding.objects;
  const auto& macros = is_table ? objects.table_macros : objects.scalar_macros;
  std::vector<std::string> words = context.binding.schema.FoldAll(name);
  if (words.size() > 1 && words[0] == objects.database && !macros.contains({words[0], words[1]})) {
    words.erase(words.begin());
  }
  const std::string schema = words.size() > 1 ? words[words.size() - 2] : "";
  if (words.size() <= 2) {
    if (const auto* found = FindOnPath(macros, {schema, words.back()}, context.binding.path)) {
      return found;
    }
  }
  const auto built_in = macros.find({"", words.back()});
  const bool may_be_built_in = schema.empty() || schema == "main" || schema == "system";
  return may_be_built_in && built_in != macros.end() ? &built_in->second : nullptr;
}

Tree ExpandMacro(const std::vector<Macro>& overloads, const Tree& call,
                 const BindContext& context) {
  const Macro& macro = ChooseOverload(overloads, call);
  Arguments arguments = MatchArguments(macro, call).value();
  for (const Macro::Parameter& parameter : macro.parameters) {
    // The catalogue does not show a default, but it is a constant.
    Tree& argument = arguments.try_emplace(parameter.name, AlreadyBound(Unknown())).first->second;
    if (TextAt(argument, "type") == "OPERATOR_UNPACK") {
      throw Undecidable("the judge has no rule for *COLUMNS() as the arguments of a macro");
    }
    QualifyColumns(argument, context);
    if (!parameter.type.empty()) argument = CastAsDeclared(std::move(argument), parameter.type);
  }
  context.binding.effort.Spend(1000 + 16 * macro.body.size());
  sql::Parsed body = ParseWithDuckDb(macro.body);
  if (body.status != sql::Parsed::Status::kRead) {
    throw Undecidable(fmt::format("the macro {}() cannot be followed: {}",
                                  TextAt(call, "function_name"), body.problem));
  }
  MoveLocations(body.tree, [&](std::size_t) { return std::max(LocationOf(call), 0); });
  Substitute(body.tree, arguments, context);
  return std::move(body.tree);
}

}  // namespace gtest_ctx::scope::duckdb
