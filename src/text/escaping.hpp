#pragma once

#include <string>
#include <string_view>

namespace locosim {

/// Users' text as a CSV cell: quoted where it must be, and behind an apostrophe where a spreadsheet would run it as a
/// formula.
std::string csvCell(std::string_view text);

/// Any bytes as text that is valid, and only text, in an element or a quoted attribute.
std::string escaped(std::string_view text);

}  // namespace locosim
