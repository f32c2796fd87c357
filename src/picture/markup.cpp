#include "picture/markup.hpp"

#include "base/embedded.hpp"
#include "base/format.hpp"

namespace locosim {
namespace {

std::string classOf(std::string_view style) { return style.empty() ? "" : fmt::format(R"( class="{}")", style); }

}  // namespace

std::string typesetUnit(std::string_view unit) {
  return unit.ends_with("^2") ? std::string(unit.substr(0, unit.size() - 2)) + "²" : std::string(unit);
}

std::string_view asset(std::string_view path) {
  const std::string_view bytes = embeddedFile(fmt::format("src/{}", path));
  if (bytes.empty()) fail("src/{} was not compiled in; build the program again", path);
  return bytes;
}

std::string styleSheet(std::string_view name, Theme theme, bool printsGround) {
  const std::string_view light = asset(fmt::format("{}.css", name));
  const std::string_view dark = asset(fmt::format("{}_dark.css", name));
  if (theme == Theme::light) return std::string(light);
  if (theme == Theme::dark && printsGround) return fmt::format("{}{}", light, dark);
  return fmt::format("{}@media screen{} {{\n{}}}\n", light,
                     theme == Theme::dark ? "" : " and (prefers-color-scheme: dark)", dark);
}

std::string filled(std::string_view pattern,
                   std::initializer_list<std::pair<std::string_view, std::string_view>> parts) {
  std::string result;
  for (std::size_t open = pattern.find("{{"); open != std::string_view::npos; open = pattern.find("{{")) {
    const std::size_t close = pattern.find("}}", open);
    result += pattern.substr(0, open);
    for (const auto& [name, markup] : parts) {
      if (name == pattern.substr(open + 2, close - open - 2)) result += markup;
    }
    pattern.remove_prefix(close + 2);
  }
  return result += pattern;
}

std::string page(const Standalone& standalone, const std::string& body) {
  return filled(
      asset("picture/page.html"),
      {{"title", escaped(standalone.caption.title)},
       {"subtitle", escaped(standalone.caption.subtitle)},
       {"styles", styleSheet("picture/figure", standalone.theme) + styleSheet("picture/page", standalone.theme)},
       {"script", std::string(asset("picture/page.js")).append(asset("picture/tables.js"))},
       {"body", body}});
}

std::string section(std::string_view id, std::string_view headingText, std::string_view introText,
                    const std::string& body) {
  if (body.empty()) return {};
  return fmt::format("<section id=\"{}\">\n<h2>{}</h2>\n<p class=\"aside\">{}</p>\n{}</section>\n", id,
                     escaped(headingText), escaped(introText), body);
}

std::string cell(std::string_view text, std::string_view style) {
  return fmt::format("<td{}>{}</td>", classOf(style), escaped(text));
}

std::string columnHeading(const std::string& content, std::string_view style) {
  return fmt::format(R"(<th scope="col"{}>{}</th>)", classOf(style), content);
}

std::string rowHeading(const std::string& content) { return fmt::format(R"(<th scope="row">{}</th>)", content); }

std::string row(const std::string& cells, std::string_view style) {
  return fmt::format("<tr{}>{}</tr>\n", classOf(style), cells);
}

std::string table(std::string_view labelText, const std::string& headings, const std::string& rows) {
  if (rows.empty()) return {};
  return fmt::format(
      "<div class=\"scroll\" role=\"region\" tabindex=\"0\" aria-label=\"{}\"><table>\n"
      "<thead>{}</thead>\n<tbody>\n{}</tbody></table></div>\n",
      escaped(labelText), row(headings), rows);
}

std::string folded(std::string_view summaryText, const std::string& body) {
  if (body.empty()) return {};
  return fmt::format("<details><summary>{}</summary>\n{}</details>\n", escaped(summaryText), body);
}

std::string changeMark(const std::string& changeText) {
  if (changeText.empty()) return {};
  const std::string_view way = changeText[0] == '+' ? "up" : changeText[0] == '-' ? "down" : "other";
  return fmt::format(R"( <mark class="{}">{}</mark>)", way, escaped(changeText));
}

std::string scripts(std::string_view json, std::initializer_list<std::string_view> paths) {
  std::string markup = R"(<script id="data" type="application/json">)";
  // No text in the data may end the element.
  for (const char c : json) markup += c == '<' ? std::string_view("\\u003c") : std::string_view(&c, 1);
  markup += "</script>\n";
  for (const std::string_view path : paths) markup += fmt::format("<script>\n{}</script>\n", asset(path));
  return markup;
}

}  // namespace locosim
