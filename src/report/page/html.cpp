#include "report/page/html.hpp"

#include "base/compose.hpp"

namespace locosim {
namespace {

std::string classOf(std::string_view style) { return style.empty() ? "" : compose(R"( class="{}")", style); }

}  // namespace

std::string page(const Standalone& standalone, const std::string& body) {
  return filled(asset("page/page.html"),
                {{"title", escaped(standalone.caption.title)},
                 {"subtitle", escaped(standalone.caption.subtitle)},
                 {"styles", styleSheet("plot/figure", standalone.theme) + styleSheet("page/page", standalone.theme)},
                 {"body", body}});
}

std::string section(std::string_view id, std::string_view headingText, std::string_view introText,
                    const std::string& body) {
  if (body.empty()) return {};
  return compose("<section id=\"{}\">\n<h2>{}</h2>\n<p class=\"aside\">{}</p>\n{}</section>\n", id,
                 escaped(headingText), escaped(introText), body);
}

std::string cell(std::string_view text, std::string_view style) {
  return compose("<td{}>{}</td>", classOf(style), escaped(text));
}

std::string columnHeading(const std::string& content, std::string_view style) {
  return compose(R"(<th scope="col"{}>{}</th>)", classOf(style), content);
}

std::string rowHeading(const std::string& content) { return compose(R"(<th scope="row">{}</th>)", content); }

std::string row(const std::string& cells, std::string_view style) {
  return compose("<tr{}>{}</tr>\n", classOf(style), cells);
}

std::string table(std::string_view labelText, const std::string& headings, const std::string& rows) {
  if (rows.empty()) return {};
  return compose(
      "<div class=\"scroll\" role=\"region\" tabindex=\"0\" aria-label=\"{}\"><table>\n"
      "<thead>{}</thead>\n<tbody>\n{}</tbody></table></div>\n",
      escaped(labelText), row(headings), rows);
}

}  // namespace locosim
