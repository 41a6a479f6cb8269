#include <fmt/format.h>

#include <cstddef>
#include <filesystem>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "arms/src/common/parameters.h"
#include "arms/src/semantic/glossary.h"
#include "arms/src/sql/schema_text.h"
#include "arms/src/sql/tools.h"
#include "base/text.h"
#include "gtest_ctx/arms.h"
#include "types/dialect.h"

namespace gtest_ctx {
namespace arms {
namespace {

// The arm's prompt is the same with and without a glossary, but for the one step.
constexpr std::string_view kSemanticSteps =
    R"(You answer from a {0} database by writing SQL.
- Call list_tables, then get_schema on the tables you need. Read the notes. Never guess a column or a value.{1}
- Call run_sql with one SELECT that does all the counting and adding. If it fails, mend it and run it again.
- Answer from its result, never from sample rows.)";

constexpr std::string_view kLookupStep =
    "\n- Call lookup_term for each business term in the question, and follow its definition.";

// Naming the terms saves a model from guessing at them, but is paid for on every call.
std::string TermList(const Glossary& glossary) {
  constexpr std::size_t kMaxListed = 40;
  if (glossary.terms().size() > kMaxListed) return "";
  std::vector<std::string_view> names;
  for (const Glossary::Term& term : glossary.terms()) names.push_back(term.name);
  return fmt::format(" The terms are: {}.", fmt::join(names, ", "));
}

ToolResult LookUp(const Glossary& glossary, const std::string& phrase, Engine engine) {
  const Glossary::Term* term = glossary.Find(phrase);
  if (term == nullptr) {
    const std::vector<std::string> near = glossary.Suggest(phrase);
    return ToolError(fmt::format(
        "The glossary has no term '{}'.{}", Excerpt(phrase, 80),
        near.empty() ? TermList(glossary) : fmt::format(" Nearest: {}.", fmt::join(near, ", "))));
  }
  std::string text =
      fmt::format("{} (glossary {}): {}", term->name, glossary.version(), term->definition);
  if (!term->synonyms.empty())
    text += fmt::format("\nAlso called: {}", fmt::join(term->synonyms, ", "));
  const std::string& hint = term->sql_on.contains(engine) ? term->sql_on.at(engine) : term->sql;
  if (!hint.empty()) text += "\nSQL: " + hint;
  return {.text = text, .terms = {term->name}};
}

Tool LookupTermTool(const std::shared_ptr<const Glossary>& glossary, Engine engine) {
  return MakeTool(
      {.name = "lookup_term",
       .description = "Defines a business term, with SQL for it.",
       .kind = ToolKind::kInspection,
       .parameters = {{.name = "term", .required = true}},
       .call = [glossary, engine](const Arguments& arguments, ToolContext& /*context*/) {
         return LookUp(*glossary, arguments.Text("term"), engine);
       }});
}

// Null when the arm has none.
std::shared_ptr<const Glossary> LoadGlossary(const Config& options) {
  const std::filesystem::path file = options["glossary"].Path();
  return file.empty() ? nullptr : std::make_shared<const Glossary>(Config::Load(file));
}

void CheckSemanticOptions(const Config& options) {
  options.AllowKeys({"glossary"});
  // Left blank, it would make this the arm without a glossary, unnoticed.
  for (const auto& entry : options.Entries()) {
    if (entry.first == "glossary") options.Required("glossary");
  }
  try {
    LoadGlossary(options);
  } catch (const BadInput& error) {
    options["glossary"].Reject(fmt::format("in the glossary:\n{}", error.what()));
  }
}

Toolbox EquipSemantic(const ArmContext& context) {
  const Engine engine = context.database.engine();
  const std::shared_ptr<const Glossary> glossary = LoadGlossary(context.options);
  const bool has_terms = glossary && !glossary->terms().empty();
  const Catalogue catalogue =
      glossary ? glossary->Annotate(context.database.catalogue()) : context.database.catalogue();
  const std::string lookup = has_terms ? std::string(kLookupStep) + TermList(*glossary) : "";
  const std::string scoping = ScopingGuidance(context.scope, catalogue, engine);

  Toolbox toolbox{.prompt = fmt::format(kSemanticSteps, DialectOf(engine).name, lookup),
                  .tools = {ListTablesTool(catalogue, engine), GetSchemaTool(catalogue, engine)}};
  if (!scoping.empty()) toolbox.prompt += "\n" + scoping;
  if (has_terms) {
    toolbox.tools.push_back(LookupTermTool(glossary, engine));
    for (const Glossary::Term& term : glossary->terms()) {
      toolbox.glossary.push_back({term.name, term.definition, term.synonyms});
    }
  }
  toolbox.tools.push_back(RunSqlTool(engine));
  return toolbox;
}

}  // namespace
}  // namespace arms

Arm Semantic() {
  return {.name = "semantic",
          .equip = arms::EquipSemantic,
          .check_options = arms::CheckSemanticOptions,
          .can_be_served = true,
          .file_options = {"glossary"}};
}

}  // namespace gtest_ctx
