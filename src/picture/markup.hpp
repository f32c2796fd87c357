// Style sheets and templates for SVG and HTML.
#pragma once

#include <initializer_list>
#include <string>
#include <string_view>
#include <utility>

#include "text/escaping.hpp"

namespace locosim {

enum class Theme { automatic, light, dark };

struct Caption {
  std::string title;
  std::string subtitle;
};

/// A figure is drawn either as a file that stands alone or as an element of a page, which has the caption and styles.
struct Standalone {
  Caption caption;
  Theme theme;
};

/// Such as "m/s²" for "m/s^2".
std::string typesetUnit(std::string_view unit);

/// A file under src/, such as "picture/page.css".
std::string_view asset(std::string_view path);
/// The style sheet NAME.css, and NAME_dark.css as the theme asks. A page prints without its ground, and so in light.
std::string styleSheet(std::string_view name, Theme theme, bool printsGround = false);
/// Puts markup in the place of each {{name}}. What is put in is not searched for further names.
std::string filled(std::string_view pattern,
                   std::initializer_list<std::pair<std::string_view, std::string_view>> parts);

// The frame of a page, and the pieces that its sections are made of. A parameter is markup unless it is called `text`.

std::string page(const Standalone& standalone, const std::string& body);
/// Empty if `body` is.
std::string section(std::string_view id, std::string_view headingText, std::string_view introText,
                    const std::string& body);

std::string cell(std::string_view text, std::string_view style = {});
std::string columnHeading(const std::string& content, std::string_view style = {});
std::string rowHeading(const std::string& content);
std::string row(const std::string& cells, std::string_view style = {});
/// It scrolls sideways if it is too wide, by keyboard too.
std::string table(std::string_view labelText, const std::string& headings, const std::string& rows);

/// Shut until the reader opens it. Empty if `body` is.
std::string folded(std::string_view summaryText, const std::string& body);
/// How a value changed, as changeWords gives it, with a sign of which way. Empty if `changeText` is.
std::string changeMark(const std::string& changeText);
/// The JSON, which the scripts find as the element `data`, and then those files under src/.
std::string scripts(std::string_view json, std::initializer_list<std::string_view> paths);

}  // namespace locosim
