// What `locosim list` shows. The reference pages are the same tables in Markdown.
#pragma once

#include <string>
#include <vector>

#include "io/json/writer.hpp"
#include "model/stats.hpp"
#include "text/table.hpp"

namespace locosim::listing {

struct CatalogueEntry {
  // NOLINTNEXTLINE(google-explicit-constructor): a row is written as a list of texts
  CatalogueEntry(std::string_view words) : text(words), json(jsonString(words)) {}
  CatalogueEntry(std::string words, std::string asJson) : text(std::move(words)), json(std::move(asJson)) {}

  std::string text;
  std::string json;
};

struct CatalogueSection {
  std::string_view name;
  std::vector<std::string_view> fields;
  std::vector<std::vector<CatalogueEntry>> rows;
};

/// The sections of these names, each once, or all if there are none. The preset's settings come with its stats. Throws
/// Error for an unknown one.
std::vector<CatalogueSection> catalogue(const std::vector<std::string>& names, const Stats& stats);

std::string catalogueText(const std::vector<CatalogueSection>& sections, Paint paint);
std::string catalogueJson(const std::vector<CatalogueSection>& sections);
std::string catalogueMarkdown(const std::vector<CatalogueSection>& sections);

}  // namespace locosim::listing
