// What `locosim list` shows. The reference pages are the same tables in Markdown.
#pragma once

#include <string>
#include <vector>

#include "model/controller.hpp"
#include "text/table.hpp"

namespace locosim::listing {

struct CatalogueEntry {
  std::string text;
  std::string json;
};

struct CatalogueSection {
  std::string_view name;
  std::vector<std::string_view> fields;
  std::vector<std::vector<CatalogueEntry>> rows;
};

std::vector<CatalogueSection> catalogue(const Description& controller);

std::string catalogueText(const std::vector<CatalogueSection>& sections, Paint paint);
std::string catalogueJson(const std::vector<CatalogueSection>& sections);
std::string catalogueMarkdown(const std::vector<CatalogueSection>& sections);

}  // namespace locosim::listing
