#include "gtest_ctx/config.h"

#include <fmt/format.h>

#include <algorithm>
#include <limits>
#include <memory>
#include <mutex>
#include <set>
#include <tuple>

#include "base/json.h"
#include "base/text.h"
#include "input/number.h"
#include "input/source.h"
#include "input/text_file.h"
#include "input/variables.h"
#include "input/yaml_tree.h"

namespace gtest_ctx {
namespace {

using input::YamlNode;

bool IsAmong(const std::vector<std::string_view>& words, std::string_view word) {
  return std::ranges::find(words, word) != words.end();
}

template <typename Number>
std::optional<Number> ReadNumber(std::string text, Number min, Number max) {
  std::erase(text, '_');
  if (text.starts_with('+')) text.erase(0, 1);
  const std::optional<Number> number = input::ParseNumber<Number>(text);
  return number && *number >= min && *number <= max ? number : std::nullopt;
}

template <typename Number>
std::string RangeInWords(Number min, Number max) {
  if (max < std::numeric_limits<Number>::max()) return fmt::format(" from {} to {}", min, max);
  return min > std::numeric_limits<Number>::lowest() ? fmt::format(", {} or more", min) : "";
}

Json PlainScalarToJson(const std::string& text) {
  const Json json = ParseJson(text).value_or(Json());
  // 1e3 and an integer too long for 64 bits are ids, which a double would change. 1e-3 is not.
  const bool is_id = json.is_number_float() && text.find_first_of(".+-", 1) == std::string::npos;
  return json.is_boolean() || (json.is_number() && !is_id) ? json : Json(text);
}

}  // namespace

struct Config::Place {
  struct Document {
    std::filesystem::path file;
    std::mutex mutex;
    std::set<std::tuple<int, std::string, ErrorCause>> mistakes;  // By line; an alias repeats none.
  };

  std::shared_ptr<Document> document = {};
  std::shared_ptr<const YamlNode> node = {};
  int line = 0;
  std::string key = {};  // Of the value, or of the list that it is in.
  bool is_item = false;
  bool already_reported = false;  // Absent because of a mistake that has been noted.
  std::vector<std::string> hidden = {};

  YamlNode::Kind kind() const { return node == nullptr ? YamlNode::Kind::kNull : node->kind; }
  bool Hides(std::string_view name) const {
    return std::ranges::find(hidden, name) != hidden.end();
  }

  void Note(std::string_view problem, ErrorCause cause) const {
    if (!document) throw BadInput({}, std::string(problem), cause);
    const std::lock_guard lock(document->mutex);
    document->mistakes.emplace(line, problem, cause);
  }

  Place Entry(const YamlNode::Child& child) const {
    return {document, child.node, child.line, child.key};
  }

  // "'repeats' must be a whole number, not 'many'"
  std::string MustBe(std::string_view wanted) const {
    const std::string name = key.empty() ? "the file" : fmt::format("'{}'", Excerpt(key));
    std::string found = fmt::format("'{}'", Excerpt(node->text, 60));
    if (kind() == YamlNode::Kind::kList) found = "a list";
    if (kind() == YamlNode::Kind::kMap) found = "a map";
    return fmt::format("{}{} must be {}, not {}", is_item ? "each item of " : "", name, wanted,
                       found);
  }
};

Config::Config(Place place) : place_(std::make_shared<const Place>(std::move(place))) {}

const Config::Place& Config::place() const {
  static const Place kNowhere;
  return place_ ? *place_ : kNowhere;
}

Config Config::Load(const std::filesystem::path& file) {
  return Parse(input::ReadText(file, input::kMaxYamlBytes), file);
}

Config Config::Parse(std::string_view text, const std::filesystem::path& file) {
  const auto document = std::make_shared<Place::Document>();
  const std::string name = input::SourceName(file);
  document->file = file;
  const input::YamlTree tree = input::ParseYaml(input::DecodeText(std::string(text), name), name);
  for (const input::YamlMistake& mistake : tree.mistakes) {
    document->mistakes.emplace(mistake.line, mistake.problem, ErrorCause::kOther);
  }
  return Config(Place{document}.Entry(tree.root));
}

Config::operator bool() const { return place().kind() != YamlNode::Kind::kNull; }
bool Config::is_scalar() const { return place().kind() == YamlNode::Kind::kScalar; }
bool Config::is_list() const { return place().kind() == YamlNode::Kind::kList; }
bool Config::is_map() const { return place().kind() == YamlNode::Kind::kMap; }

Location Config::where() const {
  if (!place().document) return {};
  return {input::SourceName(place().document->file), place().line};
}

Config Config::operator[](std::string_view key) const {
  Place absent{place().document, nullptr, place().line, std::string(key)};
  absent.already_reported = place().already_reported || (*this && !is_map());
  if (is_map() && !place().Hides(key)) {
    for (const YamlNode::Child& child : place().node->children) {
      if (child.key == key) return Config(place().Entry(child));
    }
  }
  if (*this && !is_map()) Reject(place().MustBe("a map of key: value"));
  return Config(std::move(absent));
}

Config Config::Required(std::string_view key) const {
  Config value = (*this)[key];
  if (value || value.place().already_reported) return value;
  value.Reject(value.place().node == nullptr ? fmt::format("'{}' is missing; add it", key)
                                             : fmt::format("'{}' has no value; give it one", key));
  Place noted = value.place();
  noted.already_reported = true;
  return Config(std::move(noted));
}

void Config::AllowKeys(const std::vector<std::string_view>& keys) const {
  for (const auto& [key, value] : Entries()) {
    if (IsAmong(keys, key)) continue;
    std::vector<std::string> known = place().hidden;
    known.insert(known.end(), keys.begin(), keys.end());
    std::string advice = DidYouMean(key, known);
    if (advice.empty() && !value && key.find(' ') != std::string::npos) {
      advice = "; inside {...}, put text that holds a comma in quotes";
    } else if (advice.empty()) {
      advice = known.empty() ? "; remove it"
                             : fmt::format("; the keys here are {}", fmt::join(known, ", "));
    }
    value.Reject(fmt::format("unknown key '{}'{}", Excerpt(key), advice));
  }
}

Config Config::Without(const std::vector<std::string_view>& keys) const {
  Place rest = place();
  if (!is_map()) rest.node = nullptr;
  rest.hidden.insert(rest.hidden.end(), keys.begin(), keys.end());
  return Config(std::move(rest));
}

std::vector<Config> Config::Items() const {
  std::vector<Config> items;
  if (*this && !is_list()) Reject(place().MustBe("a list"));
  if (!is_list()) return items;
  for (const YamlNode::Child& child : place().node->children) {
    items.push_back(
        Config({place().document, child.node, child.line, place().key, /*is_item=*/true}));
  }
  return items;
}

std::vector<std::pair<std::string, Config>> Config::Entries() const {
  std::vector<std::pair<std::string, Config>> entries;
  if (*this && !is_map()) Reject(place().MustBe("a map of key: value"));
  if (!is_map()) return entries;
  for (const YamlNode::Child& child : place().node->children) {
    if (!place().Hides(child.key)) entries.emplace_back(child.key, Config(place().Entry(child)));
  }
  return entries;
}

std::string Config::Text() const {
  if (is_list() || is_map()) {
    Reject(place().MustBe("text") + "; quote text that holds ': ' or starts with [ or {");
  }
  return is_scalar() || (place().is_item && place().node != nullptr) ? place().node->text : "";
}

std::vector<std::string> Config::Texts() const {
  std::vector<std::string> texts;
  if (!*this) return texts;
  for (const Config& item : is_list() ? Items() : std::vector{*this}) texts.push_back(item.Text());
  return texts;
}

std::string Config::Expanded() const {
  return input::ExpandVariables(
      Text(), [this](std::string_view problem, ErrorCause cause) { place().Note(problem, cause); });
}

std::filesystem::path Config::Path() const {
  const std::string text = Expanded();
  return text.empty() ? std::filesystem::path() : place().document->file.parent_path() / text;
}

std::optional<std::int64_t> Config::Integer(std::int64_t min, std::int64_t max) const {
  if (!*this) return std::nullopt;
  const std::optional<std::int64_t> number = ReadNumber(place().node->text, min, max);
  if (!number) Reject(place().MustBe("a whole number" + RangeInWords(min, max)));
  return number;
}

std::optional<double> Config::Number(double min, double max) const {
  if (!*this) return std::nullopt;
  const std::optional<double> number = ReadNumber(place().node->text, min, max);
  if (!number) Reject(place().MustBe("a number" + RangeInWords(min, max)));
  return number;
}

std::optional<bool> Config::Boolean() const {
  if (!*this) return std::nullopt;
  const std::string word = AsciiLower(place().node->text);
  if (IsAmong({"true", "yes", "on"}, word)) return true;
  if (IsAmong({"false", "no", "off"}, word)) return false;
  Reject(place().MustBe("true or false"));
  return std::nullopt;
}

std::string Config::OneOf(const std::vector<std::string_view>& choices) const {
  if (!*this) return "";
  const std::string& text = place().node->text;
  if (IsAmong(choices, text)) return text;
  Reject(place().MustBe(fmt::format("one of {}", fmt::join(choices, ", "))) +
         DidYouMean(text, std::vector<std::string>(choices.begin(), choices.end())));
  return "";
}

Json Config::ToJson() const {
  if (!*this) return nullptr;
  if (is_scalar()) return place().node->plain ? PlainScalarToJson(Text()) : Json(Text());
  Json json = is_list() ? Json::array() : Json::object();
  if (is_list()) {
    for (const Config& item : Items()) json.push_back(item.ToJson());
  } else {
    for (const auto& [key, value] : Entries()) json[key] = value.ToJson();
  }
  return json;
}

void Config::Reject(std::string_view problem) const { place().Note(problem, ErrorCause::kOther); }

void Config::ThrowIfMistaken() const {
  constexpr std::size_t kMaxListed = 200;
  if (!place().document) return;
  const std::lock_guard lock(place().document->mutex);
  const auto& mistakes = place().document->mistakes;
  if (mistakes.empty()) return;
  std::vector<BadInput> listed;
  for (const auto& [line, problem, cause] : mistakes) {
    if (listed.size() == kMaxListed) {
      listed.emplace_back(fmt::format("and {} more", mistakes.size() - kMaxListed));
      break;
    }
    listed.emplace_back(Location{where().file, line}, problem, cause);
  }
  throw BadInput::Listing(std::move(listed));
}

}  // namespace gtest_ctx
