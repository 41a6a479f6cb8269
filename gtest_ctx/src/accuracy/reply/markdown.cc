#include "accuracy/reply/markdown.h"

#include <algorithm>
#include <cstddef>
#include <optional>
#include <vector>

#include "base/json.h"
#include "base/reply_text.h"
#include "base/text.h"

namespace gtest_ctx::accuracy {
namespace {

// Reads events and not a tree, which would round long numbers and merge columns of one name.
class JsonAsMarkdown : public nlohmann::json_sax<Json> {
 public:
  std::string text;
  std::vector<Row> rows;  // The values of each array element that is not a single value.

  bool null() override { return Add({}); }
  bool boolean(bool value) override {
    return Add({Value::Kind::kBoolean, value ? "true" : "false"});
  }
  bool number_integer(number_integer_t value) override {
    return Add({Value::Kind::kInteger, std::to_string(value)});
  }
  bool number_unsigned(number_unsigned_t value) override {
    return Add({Value::Kind::kInteger, std::to_string(value)});
  }
  bool number_float(number_float_t /*value*/, const string_t& digits) override {
    return Add({Value::Kind::kDecimal, digits});
  }
  bool string(string_t& value) override { return Add({Value::Kind::kText, value}); }
  bool binary(binary_t& /*value*/) override { return false; }
  bool key(string_t& name) override {
    if (row_depth_ == 0)
      text += (is_array_.size() > 1 ? "" : "\n") + ReplaceAll(name, "_", " ") + ": ";
    return true;
  }
  bool start_object(std::size_t /*size*/) override { return Open(false); }
  bool start_array(std::size_t /*size*/) override { return Open(true); }
  bool end_object() override { return Close(); }
  bool end_array() override { return Close(); }
  bool parse_error(std::size_t /*position*/, const std::string& /*token*/,
                   const Json::exception& /*error*/) override {
    return false;
  }

 private:
  bool Add(const Value& cell) {
    if (row_depth_ > 0) rows.back().push_back(cell);
    std::string value = cell.is_null() ? "null" : cell.text;
    std::ranges::replace(value, '\n', ' ');
    std::ranges::replace(value, '|', '/');
    const bool in_list = row_depth_ == 0 && is_array_.back();
    text += (in_list ? "| " : " ") + value + (in_list ? " |\n" : row_depth_ > 0 ? " |" : "\n");
    just_opened_ = false;
    return true;
  }

  bool Open(bool array) {
    if (row_depth_ == 0) {
      const bool starts_row = !is_array_.empty() && is_array_.back();
      text += starts_row ? "|" : "\n";
      if (starts_row) {
        row_depth_ = is_array_.size() + 1;
        rows.emplace_back();
      }
    }
    is_array_.push_back(array);
    just_opened_ = true;
    return true;
  }

  bool Close() {
    if (just_opened_ && row_depth_ == 0) text += "none\n";
    if (row_depth_ == is_array_.size()) {
      text += "\n";
      row_depth_ = 0;
    }
    is_array_.pop_back();
    just_opened_ = false;
    return true;
  }

  std::vector<bool> is_array_;
  std::size_t row_depth_ = 0;  // Of the array's element that is being written as a row.
  bool just_opened_ = false;
};

bool IsSql(std::string_view text) {
  const std::string lower = AsciiLower(Trim(text));
  return lower.starts_with("sql\n") || lower.starts_with("select ") ||
         lower.starts_with("select\n") ||
         (lower.starts_with("with ") && lower.find("select ") != std::string::npos);
}

std::string WithoutSql(std::string_view text) {
  std::string kept;
  while (true) {
    const std::size_t open = text.find('`');
    kept += text.substr(0, open);
    if (open == std::string_view::npos) return kept;
    text.remove_prefix(open);
    const std::string_view fence = text.starts_with("```") ? "```" : "`";
    text.remove_prefix(fence.size());
    const std::string_view code = text.substr(0, text.find(fence));
    if (!IsSql(code)) kept += code.starts_with("json\n") ? code.substr(4) : code;
    text.remove_prefix(std::min(text.size(), code.size() + fence.size()));
  }
}

// Such as "The answer is": it neither states nor denies anything.
bool IsLeadIn(std::string_view text) {
  if (text.size() > 40) return false;
  const std::string lower = AsciiLower(text);
  return lower.find_first_of("0123456789.,|") == std::string::npos &&
         lower.find("not") == std::string::npos && lower.find("n't") == std::string::npos;
}

std::optional<ResultSet> AsResult(std::string_view json, const std::vector<Row>& rows) {
  if (json == "[]") return ResultSet();
  const auto differs = [&](const Row& row) { return row.size() != rows.front().size(); };
  if (!json.starts_with('[') || rows.empty() || std::ranges::any_of(rows, differs))
    return std::nullopt;
  return ResultSet{std::vector<std::string>(rows.front().size()), rows};
}

}  // namespace

Markdown AsMarkdown(std::string_view reply) {
  reply = Trim(reply);
  if (reply.starts_with("Error:") || reply.starts_with("SELECT ")) return {};
  const std::string prose = reply.ends_with("}]") ? std::string(reply) : WithoutSql(reply);
  Markdown markdown;
  for (std::string_view rest = Trim(prose); !rest.empty();) {
    const std::size_t open = std::min(rest.find_first_of("[{"), rest.size());
    markdown.text += rest.substr(0, open);
    const std::string_view json = rest.substr(open, BracketedLength(rest.substr(open)));
    rest.remove_prefix(open + json.size());
    JsonAsMarkdown writer;
    const bool is_json = Json::sax_parse(json, &writer);
    // Show() notes how many rows it left out, and that count is no answer.
    const bool is_cut = rest.starts_with("\n(") && rest.ends_with(" rows)") && rest.size() < 50;
    if (is_json && IsLeadIn(markdown.text) && (rest.empty() || is_cut)) {
      markdown.result = AsResult(json, writer.rows);
      if (markdown.result) return {writer.text, markdown.result, markdown.text};
    }
    markdown.text += is_json ? std::string_view(writer.text) : json;
  }
  return markdown;
}

}  // namespace gtest_ctx::accuracy
