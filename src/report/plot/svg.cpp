#include "report/plot/svg.hpp"

#include <cmath>

#include "base/compose.hpp"

namespace locosim {
namespace {

std::int64_t tenthsIn(double length) { return std::llround(length * 10); }

std::string tenthsText(std::int64_t tenths) {
  const std::int64_t size = std::abs(tenths);
  std::string text = (tenths < 0 ? "-" : "") + std::to_string(size / 10);
  if (size % 10 != 0) text.append(".").append(std::to_string(size % 10));
  return text;
}

std::string titleElement(std::string_view tip) { return tip.empty() ? "" : compose("<title>{}</title>", escaped(tip)); }

std::string endOf(std::string_view element, std::string_view tip) {
  return tip.empty() ? "/>" : compose(">{}</{}>", titleElement(tip), element);
}

}  // namespace

std::string pixels(double length) { return tenthsText(tenthsIn(length)); }

std::string Shape::pending() const { return levelStep_ != 0 || onlyMoved_ ? 'h' + tenthsText(levelStep_) : ""; }

Shape& Shape::moveTo(Point point) {
  data_ += pending();
  x_ = tenthsIn(point.x);
  y_ = tenthsIn(point.y);
  data_ += compose("M{} {}", tenthsText(x_), tenthsText(y_));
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
  data_ += compose("{}l{}{}{}", pending(), tenthsText(across), down < 0 ? "" : " ", tenthsText(down));
  levelStep_ = 0;
  return *this;
}

Shape& Shape::box(const Box& box) {
  const std::int64_t width = tenthsIn(box.right) - tenthsIn(box.left);
  const std::int64_t height = tenthsIn(box.bottom) - tenthsIn(box.top);
  data_ += compose("{}M{} {}h{}v{}h{}z", pending(), pixels(box.left), pixels(box.top), tenthsText(width),
                   tenthsText(height), tenthsText(-width));
  levelStep_ = 0;
  onlyMoved_ = false;
  return *this;
}

void Svg::text(Point at, std::string_view style, std::string_view words, std::string_view tip) {
  markup(compose(R"(<text x="{}" y="{}" class="{}">{}{}</text>)", pixels(at.x), pixels(at.y), style, escaped(words),
                 titleElement(tip == words ? "" : tip)));
}

void Svg::rectangle(const Box& box, std::string_view style, std::string_view tip) {
  markup(compose(R"(<rect x="{}" y="{}" width="{}" height="{}" class="{}"{})", pixels(box.left), pixels(box.top),
                 pixels(box.width()), pixels(box.height()), style, endOf("rect", tip)));
}

void Svg::circle(Point centre, double radius, std::string_view style, std::string_view tip) {
  markup(compose(R"(<circle cx="{}" cy="{}" r="{}" class="{}"{})", pixels(centre.x), pixels(centre.y), pixels(radius),
                 style, endOf("circle", tip)));
}

void Svg::line(Point from, Point to, std::string_view style) { path(Shape().moveTo(from).lineTo(to), style); }

void Svg::path(const Shape& shape, std::string_view style) {
  if (const std::string data = shape.data(); !data.empty())
    markup(compose(R"(<path class="{}" d="{}"/>)", style, data));
}

void Svg::fill(const Shape& shape, std::string_view colour) {
  const std::string data = shape.data();
  if (!data.empty()) markup(compose(R"(<path class="tile" fill="{}" d="{}"/>)", colour, data));
}

std::string Svg::element(double width, double height, std::string_view label, std::string_view styles) const {
  return compose(R"(<svg xmlns="http://www.w3.org/2000/svg" class="figure" width="{0}" height="{1}" )"
                 R"(viewBox="0 0 {0} {1}" role="img" aria-label="{2}">)"
                 "\n{3}"
                 R"(<rect width="{0}" height="{1}" rx="8" class="paper"/>)"
                 "\n{4}</svg>\n",
                 pixels(std::ceil(width)), pixels(std::ceil(height)), escaped(label),
                 styles.empty() ? "" : compose("<style>\n{}</style>\n", styles), body_);
}

}  // namespace locosim
