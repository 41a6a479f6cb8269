#include "search_arm.h"

#include <nlohmann/json.hpp>
#include <string>

using gtest_ctx::Arm, gtest_ctx::ArmContext, gtest_ctx::Json;
using gtest_ctx::Tool, gtest_ctx::Toolbox, gtest_ctx::ToolContext;

Arm Search() {
  const Tool search_orders{
      .spec = {.name = "search_orders",
               .description = "Finds the customer's orders by a word in the item's name.",
               .schema = R"({"type": "object", "required": ["word"],
                             "properties": {"word": {"type": "string"}}})"},
      .call = [](const Json& arguments, ToolContext& context) {
        // The model chooses the word. It has no say in the customer.
        return Show(
            context.Query("SELECT item, price FROM orders "
                          "WHERE customer = $1 AND instr(lower(item), lower($2)) > 0 ORDER BY id",
                          {context.subject(), arguments.at("word").get<std::string>()}));
      }};
  return {.name = "search", .equip = [search_orders](const ArmContext& /*context*/) {
            return Toolbox{.prompt = "Search before you answer.", .tools = {search_orders}};
          }};
}
