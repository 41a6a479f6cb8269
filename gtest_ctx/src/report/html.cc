#include <fmt/format.h>

#include <array>
#include <map>
#include <string_view>
#include <variant>

#include "base/text.h"
#include "report/compose.h"
#include "report/marked.h"
#include "report/page_data.h"
#include "report/render.h"
#include "report/turn_view.h"

namespace gtest_ctx::report {
namespace {

constexpr std::size_t kMaxHtmlRows = 400;

constexpr std::string_view kPageTemplate =
#include "embedded/report.html.inc"
    ;
constexpr std::string_view kQuestionsTemplate =
#include "embedded/questions.html.inc"
    ;
constexpr std::string_view kPageStyle =
#include "embedded/report.css.inc"
    ;
constexpr std::string_view kPageScript =
#include "embedded/charts.js.inc"
#include "embedded/questions.js.inc"
#include "embedded/report.js.inc"
    ;

// Replaces each {{name}} of the template, in one pass, so that no value is searched for names.
std::string FillTemplate(std::string_view page,
                         const std::map<std::string_view, std::string_view>& values) {
  std::size_t size = page.size();
  for (const auto& [name, value] : values) size += value.size();
  std::string out;
  out.reserve(size);  // Growing would hold two copies of the transcripts at once.
  for (std::size_t open = page.find("{{"); open != std::string_view::npos; open = page.find("{{")) {
    const std::size_t close = page.find("}}", open);
    out.append(page.substr(0, open)).append(values.at(page.substr(open + 2, close - open - 2)));
    page.remove_prefix(close + 2);
  }
  out += page;
  return out;
}

// For an element's text or an attribute in double quotes.
std::string Escaped(std::string_view text) {
  std::string out;
  for (const char letter : Printable(text)) {
    const bool is_markup = std::string_view("&<>\"'").find(letter) != std::string_view::npos;
    out += is_markup ? fmt::format("&#{};", static_cast<int>(letter)) : std::string(1, letter);
  }
  return out;
}

std::string_view ClassOf(const Column& column) {
  return column.kind == Column::Kind::kFigure ? R"( class="figure")" : "";
}

std::string_view ClassOf(Tone tone) {
  constexpr std::array<std::string_view, 5> kClasses = {"", "note", "good", "warn", "bad"};
  return kClasses.at(static_cast<std::size_t>(tone));
}

struct AsHtml {
  std::string operator()(const Heading& heading) const {
    return fmt::format("<h3>{}</h3>\n", Escaped(heading.text));
  }

  std::string operator()(const Paragraph& paragraph) const {
    const bool is_verdict = paragraph.tone != Tone::kPlain && paragraph.tone != Tone::kNote;
    return fmt::format("<p class=\"{}{}\">{}</p>\n", is_verdict ? "banner " : "",
                       ClassOf(paragraph.tone), Escaped(paragraph.text));
  }

  std::string operator()(const Command& command) const {
    return fmt::format("<div class=\"command\"><b>{}:</b> <pre>{}</pre></div>\n",
                       Escaped(command.label), Escaped(command.text));
  }

  std::string operator()(const List& list) const {
    std::string out = "<ul>\n";
    for (const std::string& item : list.items) out += "<li>" + Escaped(item) + "</li>\n";
    return out + "</ul>\n";
  }

  std::string operator()(const Table& table) const {
    std::string out = R"(<div class="scroll"><table><thead><tr>)";
    for (const Column& column : table.columns) {
      out += fmt::format(R"(<th scope="col"{}>{}</th>)", ClassOf(column), Escaped(column.title));
    }
    out += "</tr></thead>\n";
    for (const Table::Group& group : table.groups) {
      out += "<tbody>";
      if (!group.caption.empty()) {
        out += fmt::format(R"(<tr><th scope="rowgroup" colspan="{}">{}</th></tr>)",
                           table.columns.size(), Escaped(group.caption));
      }
      for (std::size_t line = 0; line < group.rows.size(); ++line) {
        const Cells& row = group.rows[line];
        out += "\n<tr>";
        for (std::size_t i = 0; i < row.size(); ++i) {
          std::string cell = Escaped(row[i]);
          if (table.columns[i].kind == Column::Kind::kVerdict)
            cell = fmt::format(R"(<span class="badge {}">{}</span>)", ClassOf(group.tones.at(line)),
                               cell);
          out += fmt::format("<td{}>{}</td>", ClassOf(table.columns[i]), cell);
        }
        out += "</tr>";
      }
      out += "</tbody>";
    }
    return out + "</table></div>\n";
  }

  std::string operator()(const FindingBlock& block) const {
    std::string out = fmt::format(
        R"(<article class="finding"><h4><a data-scenario="{}" data-arm="{}">{}</a></h4>)",
        Escaped(block.scenario), Escaped(block.arm), Escaped(block.title));
    if (!block.question.empty()) out += "<p><b>Question:</b> " + Escaped(block.question) + "</p>";
    if (!block.sql.empty()) {
      const Marked sql = Mark(block.sql, block.place);
      out += fmt::format("<pre>{}{}{}</pre>", Escaped(sql.before),
                         sql.marked.empty() ? "" : "<mark>" + Escaped(sql.marked) + "</mark>",
                         Escaped(sql.after));
    }
    if (!block.message.empty()) out += "<pre>" + Escaped(block.message) + "</pre>";
    for (const std::string& sentence : block.sentences) out += "<p>" + Escaped(sentence) + "</p>";
    if (block.rows) out += (*this)(*block.rows);
    if (!block.fix.empty()) out += "<p><b>Fix:</b> " + Escaped(block.fix) + "</p>";
    for (const std::string& sentence : block.remarks) out += "<p>" + Escaped(sentence) + "</p>";
    return out + (block.rerun ? (*this)(*block.rerun) : "") + "</article>\n";
  }

  std::string operator()(Chart chart) const {
    constexpr std::array<std::string_view, 2> kNames = {"tokens", "accuracy"};
    return fmt::format("<div data-chart=\"{}\"></div>\n",
                       kNames.at(static_cast<std::size_t>(chart)));
  }
};

}  // namespace

std::string RenderHtml(const Summary& summary, const PageLimits& limits) {
  const Document document = Compose(summary, kMaxHtmlRows);
  const PageData data = CollectPageData(summary, limits);
  std::string contents;
  std::string body;
  for (const std::string& notice : document.notices) {
    body += fmt::format("<p class=\"banner warn\">{}</p>\n", Escaped(notice));
  }
  int number = 0;
  for (const Section& section : document.sections) {
    std::string blocks;
    for (const Block& block : section.blocks) blocks += std::visit(AsHtml(), block);
    if (section.id == "questions") {
      blocks = FillTemplate(kQuestionsTemplate,
                            {{"left_out", Escaped(data.left_out)}, {"table", blocks}});
    }
    contents += fmt::format("<a href=\"#{}\">{}</a>\n", section.id, section.title);
    body += fmt::format("<section id=\"{}\">\n<h2><span>{}</span> {}</h2>\n{}</section>\n",
                        section.id, ++number, section.title, blocks);
  }
  return FillTemplate(kPageTemplate, {{"title", Escaped(document.title)},
                                      {"style", TurnStyle().append(kPageStyle)},
                                      {"contents", contents},
                                      {"body", body},
                                      {"figures", data.figures},
                                      {"transcripts", data.transcripts},
                                      {"script", TurnScript().append(kPageScript)}});
}

}  // namespace gtest_ctx::report
