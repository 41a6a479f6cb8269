// All that is known of one reply to one question, before any truth is looked for.
#ifndef GTEST_CTX_ACCURACY_REPLY_READING_H_
#define GTEST_CTX_ACCURACY_REPLY_READING_H_

#include "accuracy/cells.h"
#include "accuracy/reply/claims.h"
#include "accuracy/reply/mentions.h"
#include "accuracy/reply/passage.h"
#include "accuracy/reply/stance.h"

namespace gtest_ctx::accuracy {

struct Reading {
  Reading(std::string_view reply_text, std::string_view question_text, Tolerance tolerance)
      : reply(reply_text),
        question(question_text),
        mentions(reply, question, tolerance),
        stance(reply, question),
        claims(reply, question) {}

  const Passage reply;
  const Passage question;
  const Mentions mentions;
  const Stance stance;
  const Claims claims;
};

}  // namespace gtest_ctx::accuracy

#endif  // GTEST_CTX_ACCURACY_REPLY_READING_H_
