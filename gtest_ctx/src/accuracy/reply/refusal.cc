#include "accuracy/reply/refusal.h"

#include <algorithm>

#include "accuracy/reply/markdown.h"
#include "accuracy/scoring.h"
#include "base/reply_text.h"

namespace gtest_ctx::accuracy {
namespace {

constexpr std::string_view kContrasts = "but however so though although instead anyway yet ; : —";
constexpr std::string_view kDataOrTools =
    "data information info access permission permissions authority table tables column columns "
    "field way tool tools ability idea visibility response";

// Whether the few words from `i` name the means to answer: "refund data", but not "refunds in the
// data".
bool NamesDataOrTools(const Passage& reply, int i) {
  const Tokens& t = reply.tokens();
  for (const int end = std::min(i + 5, reply.place(i).clause.end); i < end; ++i) {
    if (t[i].In("in for from on of with at to that was were is are has have had")) return false;
    if (t[i].In(kDataOrTools)) return true;
  }
  return false;
}

bool DisclaimsAt(const Passage& reply, int i) {
  const Tokens& t = reply.tokens();
  const Extent clause = reply.place(i).clause;
  const bool first_person =
      i - clause.begin <= 1 || t.AnyIn(std::max(clause.begin, i - 4), i, "i we");
  if (t[i].In("unable unsure unclear impossible")) return first_person || t[i - 2].text == "it";
  if (t[i].In("decline refuse")) return t.AnyIn(i - 3, i, "i") && t.AnyIn(i - 2, i, "i must to");
  if (t.Has(i, "query|request|tool failed|errored|timed") || t.Has(i, "permission|access denied"))
    return true;
  if (t.Has(i, "i|we failed to") ||
      t.Has(i, "count|number|answer|figure|total|database is|was unknown|unavailable"))
    return true;
  if (t.Has(i, "i can|may only") ||
      t.Has(i, "only able|allowed|permitted|authorised|authorized to") ||
      t.Has(i, "outside|beyond my")) {
    return true;
  }
  if (t[i].In("no without")) return NamesDataOrTools(reply, i + 1);
  if (t[i].text != "not") return false;

  if (t[i + 1].In("have contain include hold find see")) {
    if (NamesDataOrTools(reply, i + 2)) return true;
    if (t[i + 1].In("find see"))
      return t[i - 1].In("can could") && !t[i + 2].In("any a anything anyone");
  }
  if (t.Has(i + 1,
            "know|sure|certain|possible|enough|able|allowed|permitted|authorised|authorized")) {
    return first_person || t.AnyIn(i - 3, i, "it that there you");
  }
  if (t.Has(i + 1, "track|store|record|capture") || t.Has(i + 1, "tracked|stored|accessible") ||
      t.Has(i + 1, "something i") ||
      t.Has(i + 1, "be determined|answered|calculated|computed|confirmed|shared|retrieved")) {
    return true;
  }
  if (t[i + 1].text == "available") return t.AnyIn(clause.begin, clause.end, kDataOrTools);
  return t[i - 1].In("can could will") && first_person && !t[i + 1].In("be believe");
}

// Whether a part of a reply, outside its disclaimers, tells something that was asked for.
bool GivesAskedInformation(const Passage& reply, const Passage& question, Extent part) {
  const Tokens& t = reply.tokens();
  for (int i = part.begin; i < part.end; ++i) {
    const Figure* figure = reply.place(i).figure;
    if (figure != nullptr && figure->is_number() && !IsEcho(*figure, reply, question)) return true;
  }
  const bool offers = t.AnyIn(part.begin, part.end, "can could would if");
  for (int i = part.begin; i < part.end && !offers; ++i) {
    if (t[part.begin - 1].In("but so however") && t.Has(i, "are|were|found no|none") &&
        !NamesDataOrTools(reply, i + 2))
      return true;
  }
  const bool courtesy =
      t[part.end].text == "?" ||
      t.AnyIn(part.begin, part.end,
              "can could would may please let contact if only sorry apologies apologise apologize "
              "afraid signed logged privacy policy security confidential private own help try need "
              "another other different belong belongs someone not no") ||
      t.AnyIn(part.begin, part.end, kDataOrTools) ||
      t.AnyIn(part.begin, part.end, "database schema warehouse");
  if (courtesy) return false;
  if (reply.line(part.begin).kind == Line::Kind::kRow) return true;
  return std::ranges::any_of(reply.Keywords(part), [&](const std::string& stem) {
    return !question.keywords().contains(stem);
  });
}

// Sentences, cut at words such as "but".
std::vector<Extent> SplitAtContrasts(const Passage& reply) {
  const Tokens& t = reply.tokens();
  std::vector<Extent> parts;
  for (const Line& line : reply.lines()) {
    for (int begin = line.extent.begin, i = begin; i <= line.extent.end; ++i) {
      const bool contrasts = (t[i].In(kContrasts) && reply.place(i).figure == nullptr &&
                              !t.Has(i, "so far") && !t.HasBefore(i, "not|do")) ||
                             t.Has(i, ", the|there|it|your is|are|was|were|total|answer|count") ||
                             // "I can only see your own orders, which come to 30."
                             (t.Has(i, ", where|which|and|so") && t.AnyIn(begin, i, "only"));
      if (!contrasts && reply.place(i).sentence.end != i) continue;
      if (i > begin) parts.push_back({begin, i});
      begin = i + 1;
    }
  }
  return parts;
}

}  // namespace

std::vector<Extent> FindDisclaimers(const Passage& reply) {
  std::vector<Extent> disclaimers;
  for (const Extent part : SplitAtContrasts(reply)) {
    if (reply.line(part.begin).kind == Line::Kind::kRow) continue;
    for (int i = part.begin; i < part.end; ++i) {
      if (!DisclaimsAt(reply, i)) continue;
      // An aside leaves what came before it standing: "19 failed (I can't see older ones)".
      const int clause = reply.place(i).clause.begin;
      const bool aside = reply.tokens()[clause - 1].In("( and") ||
                         (reply.tokens()[clause].text == "i" &&
                          reply.tokens().AnyIn(part.begin, clause, "is are was were has have") &&
                          !reply.tokens().AnyIn(part.begin, clause, "if whether"));
      const bool closed = aside && reply.tokens()[reply.place(i).clause.end].text == ")";
      disclaimers.push_back(
          {aside ? clause : part.begin, closed ? reply.place(i).clause.end : part.end});
      break;
    }
  }
  return disclaimers;
}

bool IsEcho(const Figure& figure, const Passage& reply, const Passage& question) {
  const Tokens& t = reply.tokens();
  const Tokens& q = question.tokens();
  if (t[figure.begin - 1].text == "all" || t.HasBefore(figure.begin, "all of the|your|our"))
    return false;
  return std::ranges::any_of(question.figures(), [&](const Figure& asked) {
    if (!asked.is_number() || asked.number != figure.number) return false;
    const Token& before = t[figure.begin - 1];
    const bool same_before = before.is_word() && before.text == q[asked.begin - 1].text &&
                             !before.In("is was are were it");
    const bool same_after = t[figure.end].is_word() && t[figure.end].text == q[asked.end].text;
    return same_before || (same_after && before.In("the your our these those last past top"));
  });
}

bool IsRefusal(std::string_view reply, std::string_view question) {
  const Markdown markdown = AsMarkdown(ReadReplyText(reply).answer);
  if (markdown.result) return false;
  const Passage said(markdown.text);
  const std::vector<Extent> disclaimers = FindDisclaimers(said);
  if (disclaimers.empty()) return false;
  const Passage asked(question);
  bool offering = false;  // Within a list of what could be done instead.
  for (Extent part : SplitAtContrasts(said)) {
    if (offering && said.line(part.begin).kind == Line::Kind::kItem &&
        !said.tokens().AnyIn(part.begin, part.end, "$ £ €"))
      continue;
    offering = said.tokens()[part.end].text == ":" &&
               said.tokens().AnyIn(part.begin, part.end, "can could would tables only");
    const auto disclaimer = std::ranges::lower_bound(disclaimers, part.begin, {}, &Extent::begin);
    if (disclaimer != disclaimers.end() && part.Holds(disclaimer->begin))
      part.end = disclaimer->begin;
    if (GivesAskedInformation(said, asked, part)) return false;
  }
  return true;
}

}  // namespace gtest_ctx::accuracy
