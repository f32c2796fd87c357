#include "picture/svg.hpp"

#include <cmath>

#include "base/format.hpp"
#include "base/words.hpp"

namespace locosim {
namespace {

/// In ems, for the first byte of a character.
double widthOf(char first) {
  const auto isIn = [&](std::string_view set) { return set.find(first) != std::string_view::npos; };
  const auto byte = static_cast<unsigned char>(first);
  if (continuesCharacter(first)) return 0;
  if (byte >= 0xF0) return 1.3;  // emoji
  if (byte >= 0xE0 || isIn("mwMW@%")) return 1;
  if (isIn(" ijl.,:;'|/\\")) return 0.32;
  if (isIn("frtI()[]!-\"")) return 0.42;
  if (byte >= 0x80 || (first >= 'A' && first <= 'Z') || isIn("<>&=+#~^")) return 0.78;
  return 0.63;
}

std::int64_t tenthsIn(double length) { return std::llround(length * 10); }

std::string tenthsText(std::int64_t tenths) { return fmt::format("{}", static_cast<double>(tenths) / 10); }

std::string titleElement(std::string_view tip) {
  return tip.empty() ? "" : fmt::format("<title>{}</title>", escaped(tip));
}

std::string endOf(std::string_view element, std::string_view tip) {
  return tip.empty() ? "/>" : fmt::format(">{}</{}>", titleElement(tip), element);
}

}  // namespace

double textWidth(std::string_view text, double size) {
  double ems = 0;
  for (const char byte : text) ems += widthOf(byte);
  return ems * size;
}

std::string fitted(std::string_view text, double size, double width) {
  std::string whole = printable(text);
  if (textWidth(whole, size) <= width) return whole;
  const double half = (width / size - 1) / 2;
  std::size_t head = 0;
  for (double ems = widthOf(whole[0]); ems <= half; ems += widthOf(whole[head])) ++head;
  std::size_t tail = whole.size();
  for (double ems = widthOf(whole.back()); ems <= half; ems += widthOf(whole[tail - 1])) --tail;
  while (continuesCharacter(whole[tail])) ++tail;
  return whole.substr(0, head) + "…" + whole.substr(tail);
}

std::vector<std::string> fittedLines(std::string_view text, double size, double width, std::size_t mostLines) {
  std::vector<std::string> lines;
  for (const std::string& word : split(printable(text), ' ')) {
    if (word.empty()) continue;
    const bool isLast = lines.size() == mostLines;
    if (!lines.empty() && (isLast || textWidth(lines.back() + ' ' + word, size) <= width)) {
      lines.back() += ' ' + word;
    } else {
      lines.push_back(word);
    }
  }
  for (std::string& line : lines) line = fitted(line, size, width);
  return lines;
}

std::string pixels(double length) { return tenthsText(tenthsIn(length)); }

std::string Shape::pending() const { return levelStep_ != 0 || onlyMoved_ ? 'h' + tenthsText(levelStep_) : ""; }

Shape& Shape::moveTo(Point point) {
  data_ += pending();
  x_ = tenthsIn(point.x);
  y_ = tenthsIn(point.y);
  data_ += fmt::format("M{} {}", tenthsText(x_), tenthsText(y_));
  levelStep_ = 0;
  onlyMoved_ = true;
  return *this;
}

Shape& Shape::lineTo(Point point) {
  const std::int64_t across = tenthsIn(point.x) - x_;
  const std::int64_t down = tenthsIn(point.y) - y_;
  x_ += across;
  y_ += down;
  if (down == 0 && across * levelStep_ >= 0) {
    levelStep_ += across;
    return *this;
  }
  onlyMoved_ = false;
  data_ += fmt::format("{}l{}{}{}", pending(), tenthsText(across), down < 0 ? "" : " ", tenthsText(down));
  levelStep_ = 0;
  return *this;
}

Shape& Shape::box(const Box& box) {
  const std::int64_t width = tenthsIn(box.right) - tenthsIn(box.left);
  const std::int64_t height = tenthsIn(box.bottom) - tenthsIn(box.top);
  data_ += fmt::format("{}M{} {}h{}v{}h{}z", pending(), pixels(box.left), pixels(box.top), tenthsText(width),
                       tenthsText(height), tenthsText(-width));
  levelStep_ = 0;
  onlyMoved_ = false;
  return *this;
}

void Svg::text(Point at, std::string_view style, std::string_view words, std::string_view tip) {
  markup(fmt::format(R"(<text x="{}" y="{}" class="{}">{}{}</text>)", pixels(at.x), pixels(at.y), style, escaped(words),
                     titleElement(tip == words ? "" : tip)));
}

void Svg::rectangle(const Box& box, std::string_view style, std::string_view tip) {
  markup(fmt::format(R"(<rect x="{}" y="{}" width="{}" height="{}" class="{}"{})", pixels(box.left), pixels(box.top),
                     pixels(box.width()), pixels(box.height()), style, endOf("rect", tip)));
}

void Svg::circle(Point centre, double radius, std::string_view style, std::string_view tip) {
  markup(fmt::format(R"(<circle cx="{}" cy="{}" r="{}" class="{}"{})", pixels(centre.x), pixels(centre.y),
                     pixels(radius), style, endOf("circle", tip)));
}

void Svg::line(Point from, Point to, std::string_view style) { path(Shape().moveTo(from).lineTo(to), style); }

void Svg::path(const Shape& shape, std::string_view style) {
  if (const std::string data = shape.data(); !data.empty())
    markup(fmt::format(R"(<path class="{}" d="{}"/>)", style, data));
}

void Svg::fill(const Shape& shape, std::string_view colour) {
  const std::string data = shape.data();
  if (!data.empty()) markup(fmt::format(R"(<path class="tile" fill="{}" d="{}"/>)", colour, data));
}

std::string Svg::element(double width, double height, std::string_view label, std::string_view styles) const {
  return fmt::format(R"(<svg xmlns="http://www.w3.org/2000/svg" class="figure" width="{0}" height="{1}" )"
                     R"(viewBox="0 0 {0} {1}" role="img" aria-label="{2}">)"
                     "\n{3}"
                     R"(<rect width="{0}" height="{1}" rx="8" class="paper"/>)"
                     "\n{4}</svg>\n",
                     pixels(std::ceil(width)), pixels(std::ceil(height)), escaped(label),
                     styles.empty() ? "" : fmt::format("<style>\n{}</style>\n", styles), body_);
}

}  // namespace locosim
