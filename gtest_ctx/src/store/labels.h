// A person's verdicts on replies, in a file beside the suite that is meant to be committed.
#ifndef GTEST_CTX_STORE_LABELS_H_
#define GTEST_CTX_STORE_LABELS_H_

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "gtest_ctx/turn.h"

namespace gtest_ctx::store {

struct Label {
  std::string scenario;  // This and the question are for the reader.
  std::string question;
  std::string truth_id;  // As in Score. Under another truth, the reply is not labelled.
  std::string reply;
  bool correct = false;
};

// "suite.labels.jsonl", for "suite.yaml".
std::filesystem::path LabelsFileOf(const std::filesystem::path& suite);

class Labels {
 public:
  // The file need not exist. Throws BadInput for a bad line, or two that disagree.
  explicit Labels(std::filesystem::path file);

  const std::vector<Label>& all() const { return labels_; }
  std::optional<bool> Find(const Turn& turn) const;

  // Replaces any earlier verdict on the reply, and saves the file at once. Throws Outage.
  // REQUIRES: the turn has a score.
  void Set(const Turn& turn, bool correct);

 private:
  void Load();
  Label& EntryFor(const Label& label);

  std::filesystem::path file_;
  std::vector<Label> labels_;
  std::map<std::pair<std::string, std::string>, std::size_t> places_;  // By truth and reply.
};

}  // namespace gtest_ctx::store

#endif  // GTEST_CTX_STORE_LABELS_H_
