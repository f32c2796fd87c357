#pragma once

#include <string>
#include <string_view>

namespace locosim {

/// Users' text as a CSV cell: quoted where it must be, and behind an apostrophe where a spreadsheet would run it as a
/// formula.
std::string csvCell(std::string_view text);

/// Any bytes as text that is valid, and only text, in an element or a quoted attribute.
std::string escaped(std::string_view text);

/// Text that no renderer of Markdown takes for markup, a table's edge, a link, a mention or a formula.
std::string markdownText(std::string_view text);
/// The same in code type, if it is a name that can be.
std::string markdownCode(std::string_view text);
/// Whole lines, in a fence that none of them can close.
std::string markdownBlock(std::string_view lines);

}  // namespace locosim
