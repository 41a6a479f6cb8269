#include "checks/outcome_tags.h"

#include <fmt/format.h>

#include <random>

#include "base/text.h"

namespace gtest_ctx::checks {
namespace {

thread_local OutcomeTags* active_tags = nullptr;

}  // namespace

OutcomeTags::OutcomeTags() { active_tags = this; }
OutcomeTags::~OutcomeTags() { active_tags = nullptr; }
OutcomeTags* OutcomeTags::Active() { return active_tags; }

// A failure's message quotes a model, which cannot guess the tag.
std::string OutcomeTags::Add(CheckOutcome outcome) {
  std::random_device random;
  tagged_.push_back({fmt::format("<check {:x}{:x}>", random(), random()), std::move(outcome)});
  return tagged_.back().tag;
}

std::string OutcomeTags::WithoutTags(std::string text) const {
  for (const Tagged& it : tagged_) text = ReplaceAll(text, it.tag, "");
  return text;
}

}  // namespace gtest_ctx::checks
