// Calls. The body of a SQL function is followed like a subquery.
#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "base/text.h"
#include "scope/builtins.h"
#include "scope/constants.h"
#include "scope/lower.h"

namespace gtest_ctx::scope {
namespace {

const Body& BodyOfFunction(const std::string& name, const Function& function,
                           const Context& context, const BodyVariant& variant = {});

// Such as the replace() and strpos() that citext adds, which only call the built-in ones.
bool ReadsOnlyArguments(const std::string& name, const Function& function, const Context& context) {
  if (function.kind != Function::Kind::kSql) return function.kind == Function::Kind::kPure;
  const Body& body = BodyOfFunction(name, function, context);
  // Its call of the built-in one looks like a call of itself.
  if (!body.is_finished) return function.is_extensions_immutable;
  return body.block != nullptr && !body.block->reads_owned && !body.block->doubt &&
         !HiddenInResult(*body.block) && !function.has_computed_defaults;
}

// Overloads are told apart only by their number of arguments, so they must agree to be of use.
Callee FindCallee(const Tree& call, const Context& context) {
  const std::vector<std::string> words = WordsOf(At(call, "funcname"));
  const Schema& schema = context.schema();
  Callee callee{schema.Fold(words.back())};
  std::vector<const Function*> fitting = FindFunctions(words, context);
  if (fitting.empty() && context.semantics().lists_every_function &&
      FindOnPath(schema.types, Qualify(words, schema), *context.access.search_path) == nullptr) {
    throw Invalid(fmt::format("there is no function '{}'", fmt::join(words, ".")));
  }
  std::size_t count = At(call, "args").size();
  if (FlagAt(call, "agg_within_group")) count += At(call, "agg_order").size();
  if (callee.name == "unnest") count = 1;  // In FROM it takes any number.
  std::erase_if(fitting, [&](const Function* function) {
    return count < function->min_arguments || count > function->max_arguments;
  });
  if (fitting.empty()) return callee;

  const Function& first = *(callee.function = fitting.front());
  const auto all = [&](const auto& test) { return std::ranges::all_of(fitting, test); };
  callee.is_aggregate = std::ranges::any_of(fitting, &Function::is_aggregate);
  callee.has_one_shape = all([&](const Function* other) {
    return std::ranges::equal(other->results, first.results, {}, &Attribute::name,
                              &Attribute::name);
  });
  callee.is_overloaded_by_user = !all([](const Function* other) {
    return other->is_built_in || other->kind == Function::Kind::kPure;
  });
  const auto is_pure = [](const Function* other) { return other->kind == Function::Kind::kPure; };
  if (fitting.size() == 1) {
    callee.kind = first.kind;
  } else if (std::ranges::any_of(fitting, is_pure) && all([&](const Function* other) {
               return other->is_aggregate == first.is_aggregate &&
                      ReadsOnlyArguments(callee.name, *other, context);
             })) {
    callee.kind = Function::Kind::kPure;
  }
  return callee;
}

const Block& LowerFunctionBody(const std::string& name, const Function& function,
                               const BodyVariant& variant, const Tree& select,
                               const Context& outer) {
  Builder builder(outer.translation);
  Range arguments{.name = name, .constants = variant.constants};
  for (const Attribute& parameter : function.parameters) {
    builder.block().parameters.push_back(builder.NewVar(parameter.type));
    arguments.fields.push_back(
        {parameter.name, {&builder.block(), builder.block().parameters.back()}});
  }
  Context context = outer.Inside(builder);
  context.arguments = &arguments;
  if (variant.lists_members) {
    const Range members = JoinBlock(LowerMembersOfQuery(select, context), context);
    for (const Field& member : members.fields) {
      builder.AddColumn("", builder.Hold(builder.TermOf(member.origin.var), function.element));
    }
    return builder.block();
  }
  const Block& query = LowerQuery(select, context);
  const Range row = JoinBlock(query, context);
  builder.block().sources.clear();  // Its results may be converted on their way out.

  const std::vector<Attribute>& results = function.results;
  // A lone value may be the whole row, and not its only column.
  const bool fits =
      row.fields.size() == results.size() && (results.size() > 1 || !function.returns_row);
  if (!fits) ExposeColumns(query, builder.block());
  for (std::size_t i = 0; i < results.size(); ++i) {
    const Term value = fits ? builder.TermOf(row.fields[i].origin.var) : Term();
    builder.AddColumn(results[i].name, builder.Hold(value, results[i].type));
    if (fits) PassHidden(row.fields[i].origin, builder.block(), builder.block().columns.back());
  }
  if (results.size() == 1 && !function.returns_row && !function.returns_set) {
    Term constant = CastConstant(outer.translation.ConstantResult(query), results[0].type);
    // An argument can keep the body from running.
    if (constant.kind == Term::Kind::kConstant && !function.parameters.empty()) {
      constant.kind = Term::Kind::kConstantOrNull;
    }
    outer.translation.NoteConstantResult(builder.block(), std::move(constant));
  }
  return builder.block();
}

// Throws if another search path could give a table's or a function's name another meaning.
void RequireUniqueNames(const Tree& select, const Context& context) {
  const auto require = [&](const auto& objects, std::string_view name) {
    context.translation.effort().Spend(objects.size() / 16);
    const auto is_it = [&](const auto& entry) { return entry.first.name == name; };
    if (std::ranges::count_if(objects, is_it) < 2) return;
    throw Undecidable(fmt::format(
        "'{}' is in several schemas, and the path that filled the view is not known", name));
  };
  for (const Tree* node : ObjectsIn(select)) {
    if (node->contains("relname") && !node->contains("schemaname")) {
      require(context.schema().relations, TextAt(*node, "relname"));
    } else if (At(*node, "funcname").size() == 1) {
      require(context.schema().functions, LastWordOf(At(*node, "funcname")));
    }
  }
}

const Body& BodyOfFunction(const std::string& name, const Function& function,
                           const Context& context, const BodyVariant& variant) {
  Access access = context.access;
  if (function.runs_as && !access.user.empty()) access.user = *function.runs_as;
  access.role = access.user;
  if (function.search_path) {
    access.running_path = &*function.search_path;
    access.knows_running_path = true;
  }
  access.search_path = function.is_bound ? &context.schema().search_path : access.running_path;
  context.translation.encountered().function_body = true;
  const auto lower = [&](const Tree& select) -> const Block& {
    if (!access.knows_running_path && !function.is_bound && !function.is_extensions_immutable) {
      RequireUniqueNames(select, context);
    }
    return LowerFunctionBody(name, function, variant, select, {context.translation, access});
  };
  return context.translation.Once(function.body, access, lower, variant);
}

// So that claim('org') is known. Only short texts, since a recursion could double them.
BodyVariant VariantFor(const Function& function, const Tree& call,
                       const std::vector<Term>& arguments) {
  constexpr std::size_t kLongest = 64;
  BodyVariant variant;
  for (std::size_t i = 0; i < arguments.size() && !IsNamedArgument(At(call, "args")[i]); ++i) {
    if (i < function.parameters.size() && function.parameters[i].type == Type::kText &&
        IsKnownText(arguments[i]) && arguments[i].text.size() <= kLongest) {
      variant.constants[i] = arguments[i].text;
    }
  }
  return variant;
}

std::vector<Var> BindArguments(const Function& function, const Tree& call,
                               std::vector<Term> arguments, const Context& context) {
  // All the parameters take on the collation of any one argument.
  const auto may_be_loose = [](const Term& term) {
    return IsOpaque(term.type) || IsSpecial(term.type);
  };
  if (context.schema().has_loose_collations && std::ranges::any_of(arguments, may_be_loose)) {
    context.NoteDoubt("the collation of an argument may change what the function compares", call);
  }
  std::vector<Term> bound(function.parameters.size());
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    const std::string_view name = TextAt(At(At(call, "args")[i], "NamedArgExpr"), "name");
    const auto named = std::ranges::find(function.parameters, name, &Attribute::name);
    const std::size_t position = name.empty() ? i : named - function.parameters.begin();
    if (position < bound.size()) bound[position] = std::move(arguments[i]);
  }
  std::vector<Var> vars;
  for (std::size_t i = 0; i < bound.size(); ++i) {
    vars.push_back(context.builder->Hold(bound[i], function.parameters[i].type));
  }
  return vars;
}

// The function's body with its arguments, not yet read. Nothing, and a doubt, if it has none.
std::optional<BlockRead> Follow(const Callee& callee, const Tree& call, std::vector<Term> arguments,
                                const Context& context, bool lists_members = false) {
  const Function& function = *callee.function;
  BodyVariant variant = VariantFor(function, call, arguments);
  variant.lists_members = lists_members;
  const Body& body = BodyOfFunction(callee.name, function, context, variant);
  std::string through = fmt::format("the function {}()", callee.name);
  const bool calls_default =
      function.has_computed_defaults && arguments.size() < function.parameters.size();
  if (body.block == nullptr || calls_default) {
    const std::string problem = body.block == nullptr ? body.problem : "a default calls a function";
    context.NoteDoubt(fmt::format("{} cannot be followed: {}", through, problem), call);
    return std::nullopt;
  }
  Use use = context.builder->Open(*body.block);
  use.arguments = BindArguments(function, call, std::move(arguments), context);
  return BlockRead{.use = std::move(use), .through = std::move(through), .offset = OffsetOf(call)};
}

// Reads all the rows, and leaves one of them or NULLs in the columns.
std::vector<Var> ReadOneRow(BlockRead read, const Context& context) {
  context.builder->DefineLookup(read.use);
  std::vector<Var> columns = std::exchange(read.use.columns, {});
  context.builder->Read(*context.stage, std::move(read));
  return columns;
}

// It is never cleared, but a query that is spelt out can still be found unscoped.
void ReadQueryText(const Callee& callee, const std::string& text, const Tree& call,
                   const Context& context) {
  const sql::Parsed& query = context.translation.Keep(sql::Parse(text));
  Access access = context.access;
  access.role = access.user;
  access.search_path = access.running_path;
  const Body& body =
      context.translation.Once(query, access, [&](const Tree& select) -> const Block& {
        return LowerQuery(select, {context.translation, access});
      });
  if (body.block == nullptr) return;
  context.builder->Read(*context.stage, {.use = {body.block},
                                         .through = fmt::format("the function {}()", callee.name),
                                         .offset = OffsetOf(call)});
}

// Whether set_config() with these arguments leaves all that a proof rests on as it was.
bool KeepsSession(const std::vector<Term>& arguments, const Tree& call, const Context& context) {
  if (arguments.size() != 3 || std::ranges::any_of(At(call, "args"), IsNamedArgument) ||
      !IsKnownText(arguments[0])) {
    return false;
  }
  if (IsHarmlessSetting(AsciiLower(arguments[0].text))) {
    context.translation.encountered().minor_setting_change = true;
    return true;
  }
  const Term present = CurrentSetting({arguments[0]}, context);
  return IsKnownText(present) && IsKnownText(arguments[1]) && present.text == arguments[1].text;
}

void CallSetConfig(const Callee& callee, const std::vector<Term>& arguments, const Tree& call,
                   const Context& context) {
  Translation& translation = context.translation;
  const bool is_built_in =
      callee.function != nullptr && callee.function->is_built_in && !callee.is_overloaded_by_user;
  if (is_built_in && (translation.allows_set_config() || KeepsSession(arguments, call, context))) {
    return;
  }
  translation.encountered().setting_change = true;
  context.NoteDoubt("set_config() changes the session", call);
}

Term CallOpaque(const Callee& callee, const std::vector<Term>& arguments, const Tree& call,
                const Context& context) {
  if (callee.name == "set_config") {
    CallSetConfig(callee, arguments, call, context);
    return {};
  }
  context.NoteDoubt(fmt::format("the judge cannot see what {}() reads", callee.name), call);
  if (!arguments.empty() && arguments.front().is_constant()) {
    const std::string& text = arguments.front().text;
    if (callee.name == "query_to_xml" || callee.name == "query_to_xml_and_xmlschema" ||
        callee.name == "ts_stat") {
      ReadQueryText(callee, text, call, context);
    } else if (callee.name == "table_to_xml" || callee.name == "table_to_xml_and_xmlschema") {
      ReadQueryText(callee, "TABLE " + text, call, context);
    }
  }
  if (!context.translation.Grants(Assumption::kOpaqueFunction)) return {};
  return Term::Constant(context.translation.subject(), Type::kLiteral);
}

Term CallScalar(const Callee& callee, const Tree& call, std::vector<Term> arguments,
                const Context& context) {
  if (callee.kind == Function::Kind::kOpaque) return CallOpaque(callee, arguments, call, context);
  if (callee.IsBuiltIn("current_setting")) return CurrentSetting(arguments, context);
  if (callee.kind == Function::Kind::kPure) {
    NoteUnfollowed(arguments, context);
    context.builder->block().obscures_caller |= callee.name == "pg_has_role";
    const bool is_list =
        callee.IsBuiltIn("string_to_array") || callee.IsBuiltIn("regexp_split_to_array");
    return {.type = is_list ? Type::kList : Type::kOpaque};
  }
  std::optional<BlockRead> read = Follow(callee, call, std::move(arguments), context);
  if (!read) return CallOpaque(callee, {}, call, context);
  Term constant = context.translation.ConstantResult(*read->use.block);
  const std::vector<Var> columns = ReadOneRow(*std::move(read), context);
  if (constant.is_known()) return constant;
  const bool is_scalar = columns.size() == 1 && !callee.function->returns_row;
  return is_scalar ? context.builder->TermOf(columns.front()) : Term();
}

// A variable that is one of the elements of a constant array. Unknown for any other arguments.
Var AnyElementOf(const std::vector<Term>& arguments, const Context& context) {
  Builder& builder = *context.builder;
  const std::vector<Term> elements =
      arguments.size() == 1 ? JsonElements(arguments.front()) : std::vector<Term>();
  if (elements.empty()) return builder.NewVar(Type::kOpaque);
  const Var any = builder.NewVar(elements.front().type);
  std::vector<Condition> cases;
  for (const Term& element : elements) {
    cases.push_back({Passes{builder.Hold(element), any, kEveryMark}});
  }
  context.stage->holds.push_back(Any(std::move(cases)));
  return any;
}

// Adds the columns of one function in FROM. `alone` when no other function or ordinality is beside
// it.
void AddFunctionColumns(const Tree& node, const Tree& declared, bool alone, Range& range,
                        const Context& context) {
  Builder& builder = *context.builder;
  const auto add = [&](std::string name, Var var) {
    range.fields.push_back({std::move(name), {&builder.block(), var}});
  };
  const Tree& call = At(node, "FuncCall");
  const Callee callee = call.is_null() ? Callee() : FindCallee(call, context);
  if (call.is_null() || callee.is_aggregate) throw Undecidable("FROM has an unusual expression");
  if (range.name.empty()) range.name = callee.name;
  const std::vector<Term> arguments = LowerArguments(call, context);

  std::vector<Var> columns;
  if (callee.kind != Function::Kind::kSql) {
    CallScalar(callee, call, arguments, context);
  } else if (std::optional<BlockRead> read = Follow(callee, call, arguments, context)) {
    if (alone && callee.function->returns_set) {
      columns = read->use.columns;
      // Then other variables stand for them.
      if (!declared.empty()) ExposeColumns(*read->use.block, builder.block());
      builder.Join(*context.stage, *std::move(read));
    } else {
      columns = ReadOneRow(*std::move(read), context);
    }
  }

  const auto is_list = [](const Term& term) { return term.type == Type::kList; };
  if (!declared.empty()) {
    for (const Tree& column : declared) {
      Cast({}, At(BodyOf(column), "typeName"), context);
      add(std::string(TextAt(BodyOf(column), "colname")), builder.NewVar(Type::kOpaque));
    }
  } else if (callee.IsBuiltIn("unnest")) {
    for (std::size_t i = 0; i < arguments.size(); ++i) add("", builder.NewVar(Type::kOpaque));
    range.is_open |= !std::ranges::all_of(arguments, is_list);
  } else if (!callee.has_one_shape || callee.function->results.empty()) {
    add("", builder.NewVar(Type::kOpaque));
    range.is_open = true;
  } else {
    for (std::size_t i = 0; i < callee.function->results.size(); ++i) {
      const Attribute& result = callee.function->results[i];
      add(result.name, i < columns.size()  ? columns[i]
                       : result.is_element ? AnyElementOf(arguments, context)
                                           : builder.NewVar(Type::kOpaque));
      range.fields.back().is_unlisted = result.is_unlisted;
    }
  }
}

}  // namespace

std::vector<Term> LowerArguments(const Tree& call, const Context& context) {
  std::vector<Term> arguments;
  for (const Tree& argument : At(call, "args")) arguments.push_back(LowerValue(argument, context));
  Visit(At(call, "agg_order"), context);
  return arguments;
}

Term LowerCall(const Tree& call, const Context& context) {
  const Callee callee = FindCallee(call, context);
  const Tree& window = At(call, "over");
  if (window.is_null() && !callee.is_aggregate) {
    Visit(At(call, "agg_filter"), context);
    return CallScalar(callee, call, LowerArguments(call, context), context);
  }
  if (callee.kind != Function::Kind::kPure) CallOpaque(callee, {}, call, context);
  if (window.is_null()) return LowerAggregate(callee, call, context);

  if (context.notes == nullptr) {
    constexpr const char* kMisplaced = "a window function is outside the select list";
    // An ambiguous name may have been taken for its alias, where the engine takes a column.
    if (context.semantics().may_accept_ambiguous_names) throw Undecidable(kMisplaced);
    throw Invalid(kMisplaced);
  }
  LowerArguments(call, context);
  Visit(At(call, "agg_filter"), context);
  context.notes->windows.push_back(LowerWindow(window, context, /*is_use=*/true));
  return {};
}

bool CallsBuiltIn(const Tree& call, std::string_view name, const Context& context) {
  return LastWordOf(At(call, "funcname")) == name && FindCallee(call, context).IsBuiltIn(name);
}

std::optional<Use> OpenMembersOfCall(const Tree& call, const Context& context) {
  const Callee callee = FindCallee(call, context);
  if (callee.kind != Function::Kind::kSql || IsOpaque(callee.function->element))
    return std::nullopt;
  const std::optional<BlockRead> read =
      Follow(callee, call, LowerArguments(call, context), context, /*lists_members=*/true);
  return read ? std::optional(read->use) : std::nullopt;
}

Range LowerFunctionRange(const Tree& item, const Context& context) {
  const Tree& functions = At(item, "functions");
  const bool alone = functions.size() == 1 && !FlagAt(item, "ordinality");
  const Tree& alias = At(item, "alias");
  Range range{context.schema().Fold(TextAt(alias, "aliasname"))};
  for (const Tree& entry : functions) {
    const Tree& parts = At(BodyOf(entry), "items");
    const Tree& declared =
        item.contains("coldeflist") ? At(item, "coldeflist") : At(BodyOf(parts.back()), "items");
    AddFunctionColumns(parts.front(), declared, alone, range, context);
  }
  // A lone scalar is named after the range. Several are each named after their function.
  const bool is_lone = range.fields.size() == 1;
  for (Field& field : range.fields) {
    if (field.name.empty() && is_lone) field.name = range.name;
    range.is_open |= field.name.empty() && At(alias, "colnames").size() < range.fields.size();
  }
  if (FlagAt(item, "ordinality")) {
    range.fields.push_back(
        {"ordinality", {&context.builder->block(), context.builder->NewVar(Type::kOpaque)}});
  }
  ApplyAlias(alias, range, context.schema());
  return range;
}

}  // namespace gtest_ctx::scope
