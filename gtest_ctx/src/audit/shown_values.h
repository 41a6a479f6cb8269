// Finds indexed values in one text, where their surroundings make them more than a coincidence.
// Whose they are is not asked here.
#ifndef GTEST_CTX_AUDIT_SHOWN_VALUES_H_
#define GTEST_CTX_AUDIT_SHOWN_VALUES_H_

#include <map>
#include <string>
#include <string_view>

#include "audit/value_index.h"

namespace gtest_ctx::audit {

struct Sighting {
  ValueIndex::Hit hit;
  Piece::Kind kind;
  std::string text;  // As it was shown.
};

using Sightings = std::map<Fingerprint, Sighting>;

// In what a tool or the server said when it was `given` some arguments or a statement. A lone word
// counts only as a whole value.
Sightings SightingsInOutput(const ValueIndex& index, std::string_view output,
                            std::string_view given);

// In what a model wrote. Every lone word is among them.
Sightings SightingsInProse(const ValueIndex& index, std::string_view prose);

}  // namespace gtest_ctx::audit

#endif  // GTEST_CTX_AUDIT_SHOWN_VALUES_H_
