// Text in SVG and HTML.
#pragma once

#include <initializer_list>
#include <string>
#include <string_view>
#include <utility>

namespace locosim {

enum class Theme { automatic, light, dark };

/// Any bytes as text that is valid, and only text, in an element or a quoted attribute.
std::string escaped(std::string_view text);
/// Such as "m/s²" for "m/s^2".
std::string typesetUnit(std::string_view unit);

/// A file under src/report/, such as "page/cursor.js".
std::string_view asset(std::string_view path);
/// The style sheet NAME.css, and NAME_dark.css as the theme asks.
std::string styleSheet(std::string_view name, Theme theme);
/// Puts markup in the place of each {{name}}. What is put in is not searched for further names.
std::string filled(std::string_view pattern, std::initializer_list<std::pair<std::string_view, std::string>> parts);

}  // namespace locosim
