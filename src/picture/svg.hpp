// Writes SVG. Lengths are pixels, with y downward. A `style` is one or more classes from figure.css.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "picture/markup.hpp"

namespace locosim {

// How much room text takes. The reader's font is unknown, so widths are those of a wide one.

// Pixels, as in figure.css.
inline constexpr double kSmallType = 11;
inline constexpr double kPlainType = 13;
inline constexpr double kTitleType = 20;
/// Bold type is as wide as plain type this much larger.
inline constexpr double kBoldness = 1.15;

double textWidth(std::string_view text, double size);
/// Printable, and if too wide then without its middle, since names that are alike mostly differ at one end.
std::string fitted(std::string_view text, double size, double width);
/// Broken at spaces. The last of `mostLines` is cut short if need be.
std::vector<std::string> fittedLines(std::string_view text, double size, double width, std::size_t mostLines);

struct Point {
  double x;
  double y;
};

struct Box {
  double left;
  double top;
  double right;
  double bottom;

  [[nodiscard]] double width() const { return right - left; }
  [[nodiscard]] double height() const { return bottom - top; }
  [[nodiscard]] Point middle() const { return {(left + right) / 2, (top + bottom) / 2}; }
};

/// To a tenth of a pixel.
std::string pixels(double length);

/// The data of a path, kept short: steps are relative, and level ones are joined.
class Shape {
 public:
  /// Begins a stroke, which is a dot if nothing follows.
  Shape& moveTo(Point point);
  Shape& lineTo(Point point);
  Shape& box(const Box& box);

  [[nodiscard]] std::string data() const { return data_ + pending(); }

 private:
  [[nodiscard]] std::string pending() const;

  std::string data_;
  // In tenths, so that steps add up exactly.
  std::int64_t x_ = 0;
  std::int64_t y_ = 0;
  std::int64_t levelStep_ = 0;
  bool onlyMoved_ = false;
};

class Svg {
 public:
  /// `words` and `tip` are plain text. A tip shows when the pointer rests on the thing.
  void text(Point at, std::string_view style, std::string_view words, std::string_view tip = {});
  void rectangle(const Box& box, std::string_view style, std::string_view tip = {});
  void circle(Point centre, double radius, std::string_view style, std::string_view tip = {});
  void line(Point from, Point to, std::string_view style);
  /// Nothing is written for an empty shape.
  void path(const Shape& shape, std::string_view style);
  void fill(const Shape& shape, std::string_view colour);
  void markup(std::string_view markup) { body_.append(markup).append("\n"); }

  /// The svg element. `label` is for screen readers; `styles` is a style sheet, unless a page has it already.
  [[nodiscard]] std::string element(double width, double height, std::string_view label,
                                    std::string_view styles = {}) const;

 private:
  std::string body_;
};

}  // namespace locosim
