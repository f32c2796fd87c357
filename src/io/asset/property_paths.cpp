#include "io/asset/property_paths.hpp"

#include "base/format.hpp"
#include "base/intervals.hpp"

namespace locosim {

std::string PropertyPaths::next(const YamlField& field) {
  while (!open_.empty() && open_.back().indent >= field.indent) open_.pop_back();
  std::string path;
  if (!open_.empty()) {
    Block& block = open_.back();
    block.items += field.opensItem ? 1 : 0;
    path = block.path + (block.items > 0 ? fmt::format(".Array.data[{}].", block.items - 1) : ".");
  }
  path += field.key;
  // Such objects are kept under `references`: as a list with a `rid` each, or before Unity 2021 under keys such as
  // 00000001.
  const std::size_t depth = !open_.empty() && open_.front().path == "references" ? open_.size() : 0;
  if (depth == 1 && !field.key.empty())
    rid_ = field.key.substr(std::min(field.key.find_first_not_of('0'), field.key.size() - 1));
  if (depth == 2 && field.key == "rid") rid_ = field.value;
  if (depth == 2 && field.key == "data") path = fmt::format("{}{}]", kManagedPath, rid_);
  if (!field.scalar && open_.size() < kMaxNesting) open_.push_back({field.indent, path});
  return path;
}

}  // namespace locosim
