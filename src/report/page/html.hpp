// The frame of a page, and the pieces that its sections are made of.
#pragma once

#include <string>
#include <vector>

#include "report/plot/chart.hpp"

namespace locosim {

// A parameter is markup unless it is called `text`.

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

}  // namespace locosim
