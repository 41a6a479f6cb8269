#include "input/yaml_tree.h"

#include <fmt/format.h>
#include <yaml-cpp/eventhandler.h>
#include <yaml-cpp/exceptions.h>
#include <yaml-cpp/parser.h>

#include <algorithm>
#include <memory>
#include <optional>
#include <sstream>
#include <unordered_map>
#include <utility>

#include "base/text.h"
#include "gtest_ctx/error.h"
#include "input/text_file.h"
#include "input/yaml_quirks.h"

namespace gtest_ctx::input {
namespace {

using Kind = YamlNode::Kind;

std::string TooDeep() {
  return fmt::format("nests deeper than the limit of {} levels", kMaxYamlDepth);
}

// A node, with the size that it would have if its aliases were written out.
struct SizedNode {
  std::shared_ptr<const YamlNode> node = {};
  std::int64_t values = 1;
  std::int64_t bytes = 0;
  int height = 0;
};

class TreeBuilder : public YAML::EventHandler {
 public:
  TreeBuilder(std::string_view text, std::string file) : text_(text), file_(std::move(file)) {}

  int last_line() const { return last_line_; }
  YamlTree Finish() && { return std::move(tree_); }

  void OnDocumentStart(const YAML::Mark& /*mark*/) override { anchors_.clear(); }
  void OnDocumentEnd() override {}

  void OnNull(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    const std::string_view word = NullWordAt(mark);
    // NULL is far more often a word of SQL than YAML's null.
    const Kind kind = word.starts_with('N') ? Kind::kScalar : Kind::kNull;
    AddLeaf({kind, std::string(word), /*plain=*/true}, mark.line + 1, anchor);
  }

  void OnScalar(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
                const std::string& value) override {
    CheckTag(tag, mark);
    const bool plain = tag == "?";
    if (plain && IsCutAtNumberSign(value, From(mark))) {
      Note(mark.line + 1, "YAML drops the text from ' #' on as a comment; put the value in quotes");
    }
    AddLeaf({Kind::kScalar, WithEscapesAsUtf8(ShowQuestionMarks(value)), plain}, mark.line + 1,
            anchor);
  }

  void OnAlias(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    const auto found = anchors_.find(anchor);
    if (found == anchors_.end()) Refuse(mark.line + 1, "an alias stands inside its own anchor");
    Count(found->second, mark.line + 1);
    Attach(found->second, mark.line + 1, YAML::NullAnchor);
  }

  void OnSequenceStart(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
                       YAML::EmitterStyle::value /*style*/) override {
    Open(Kind::kList, mark, tag, anchor);
  }
  void OnSequenceEnd() override { Close(); }

  void OnMapStart(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
                  YAML::EmitterStyle::value /*style*/) override {
    Open(Kind::kMap, mark, tag, anchor);
  }
  void OnMapEnd() override { Close(); }

 private:
  // A list or map whose end is still to come.
  struct Frame {
    std::shared_ptr<YamlNode> node;
    int line;
    YAML::anchor_t anchor;
    SizedNode size = {};
    std::optional<YamlNode::Child> key = {};  // Waiting for its value.
    std::unordered_map<std::string, int> key_lines = {};
    std::vector<std::shared_ptr<const YamlNode>> merged = {};
  };

  [[noreturn]] void Refuse(int line, const std::string& problem) const {
    throw BadInput({file_, line}, problem);
  }

  void Note(int line, std::string problem) { tree_.mistakes.push_back({line, std::move(problem)}); }

  std::string_view From(const YAML::Mark& mark) const {
    return text_.substr(std::min<std::size_t>(mark.pos, text_.size()));
  }

  // yaml-cpp does not say how a null was spelled. For an empty value, its mark is at the next key.
  std::string_view NullWordAt(const YAML::Mark& mark) const {
    const std::string_view rest = From(mark);
    const bool wants_key =
        !open_.empty() && open_.back().node->kind == Kind::kMap && !open_.back().key;
    for (const std::string_view word : {"null", "Null", "NULL", "~"}) {
      if (!rest.starts_with(word)) continue;
      const std::size_t next = rest.find_first_not_of(" \t", word.size());
      const std::string_view enders = wants_key ? ":\n#,}" : "\n#,]}";
      if (next == std::string_view::npos || enders.find(rest[next]) != std::string_view::npos)
        return word;
    }
    return "";
  }

  void CheckTag(const std::string& tag, const YAML::Mark& mark) {
    if (tag.empty() || tag == "?" || tag == "!" || tag.starts_with("tag:yaml.org,2002:")) return;
    Note(mark.line + 1,
         fmt::format("YAML reads '{}' as a tag; put the value in quotes", Excerpt(tag)));
  }

  void Count(const SizedNode& size, int line) {
    last_line_ = line;
    if (std::ssize(open_) + size.height > kMaxYamlDepth) Refuse(line, TooDeep());
    values_ += size.values;
    bytes_ += size.bytes;
    if (values_ > kMaxYamlValues || bytes_ > kMaxYamlExpandedBytes) {
      Refuse(line,
             fmt::format("passes the limit of {} values or {} MiB once its aliases are expanded",
                         Grouped(kMaxYamlValues), kMaxYamlExpandedBytes >> 20U));
    }
  }

  void AddLeaf(YamlNode leaf, int line, YAML::anchor_t anchor) {
    const auto node = std::make_shared<const YamlNode>(std::move(leaf));
    const SizedNode size{.node = node, .bytes = std::ssize(node->text)};
    Count(size, line);
    Attach(size, line, anchor);
  }

  void Open(Kind kind, const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor) {
    CheckTag(tag, mark);
    const auto node = std::make_shared<YamlNode>(YamlNode{kind});
    const SizedNode size{.node = node, .height = 1};
    Count(size, mark.line + 1);
    open_.push_back({node, mark.line + 1, anchor, size});
  }

  void Close() {
    Frame frame = std::move(open_.back());
    open_.pop_back();
    for (const auto& map : frame.merged) {
      for (const YamlNode::Child& child : map->children) {
        if (frame.key_lines.emplace(child.key, child.line).second)
          frame.node->children.push_back(child);
      }
    }
    Attach(frame.size, frame.line, frame.anchor);
  }

  void Attach(const SizedNode& child, int line, YAML::anchor_t anchor) {
    if (anchor != YAML::NullAnchor) anchors_[anchor] = child;
    if (open_.empty()) {
      SetRoot({"", line, child.node});
      return;
    }
    Frame& parent = open_.back();
    parent.size.values += child.values;
    parent.size.bytes += child.bytes;
    parent.size.height = std::max(parent.size.height, child.height + 1);
    if (parent.node->kind == Kind::kList) {
      parent.node->children.push_back({"", line, child.node});
    } else if (parent.key) {
      AddEntry(parent, *std::exchange(parent.key, std::nullopt), child.node);
    } else {
      parent.key = {child.node->text, line, child.node};
    }
  }

  void SetRoot(const YamlNode::Child& root) {
    if (tree_.root.node == nullptr || tree_.root.node->kind == Kind::kNull) {
      tree_.root = root;
    } else if (root.node->kind != Kind::kNull) {
      Refuse(root.line,
             "a second YAML document starts here; remove the '---' or mend the indentation");
    }
  }

  void AddEntry(Frame& map, const YamlNode::Child& key,
                const std::shared_ptr<const YamlNode>& value) {
    if (key.node->kind == Kind::kList || key.node->kind == Kind::kMap) {
      Note(key.line, "a key must be text; put text that starts with [ or { in quotes");
    } else if (key.key == "<<" && key.node->plain) {
      AddMerge(map, value, key.line);
    } else if (const auto [first, added] = map.key_lines.emplace(key.key, key.line); added) {
      map.node->children.push_back({key.key, key.line, value});
    } else {
      Note(key.line, fmt::format("duplicate key '{}', first given on line {}; keep one",
                                 Excerpt(key.key), first->second));
    }
  }

  void AddMerge(Frame& map, const std::shared_ptr<const YamlNode>& value, int line) {
    if (value->kind == Kind::kMap) {
      map.merged.push_back(value);
    } else if (value->kind == Kind::kList) {
      for (const YamlNode::Child& item : value->children) AddMerge(map, item.node, line);
    } else {
      Note(line, "'<<' merges a map or a list of maps, as in <<: *defaults");
    }
  }

  std::string_view text_;
  std::string file_;
  YamlTree tree_;
  std::vector<Frame> open_;
  std::unordered_map<YAML::anchor_t, SizedNode> anchors_;
  std::int64_t values_ = 0;
  std::int64_t bytes_ = 0;
  int last_line_ = 1;
};

}  // namespace

YamlTree ParseYaml(std::string_view text, const std::string& file) {
  const std::string unix_text = WithClosingComment(HideQuestionMarks(WithUnixLineEnds(text)));
  if (const int line = LineOfRunawayBracket(unix_text)) throw BadInput({file, line}, TooDeep());
  RefuseControlCharacters(unix_text, file);
  TreeBuilder builder(unix_text, file);
  std::istringstream stream(unix_text);
  try {
    YAML::Parser parser(stream);
    // yaml-cpp finds empty documents for ever in front of a stray comma.
    constexpr int kMaxEmptyDocuments = 100;
    for (int documents = 0; parser.HandleNextDocument(builder); ++documents) {
      if (documents > kMaxEmptyDocuments)
        throw BadInput({file}, "is not valid YAML: a stray comma");
    }
  } catch (const YAML::Exception& error) {
    if (error.msg == YAML::ErrorMsg::EOF_IN_SCALAR) {
      throw BadInput({file, builder.last_line()}, "a quote is still open at the end; close it");
    }
    throw BadInput({file, error.mark.line + 1},
                   fmt::format("is not valid YAML ({}); {}", Excerpt(ShowQuestionMarks(error.msg)),
                               SyntaxAdvice(error.msg, unix_text, error.mark.pos)));
  }
  return std::move(builder).Finish();
}

}  // namespace gtest_ctx::input
