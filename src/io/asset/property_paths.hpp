// The names by which overrides refer to fields.
#pragma once

#include <string>
#include <vector>

#include "io/asset/yaml.hpp"

namespace locosim {

/// How the path of a field in a [SerializeReference] object begins, as in managedReferences[RID].speed.
inline constexpr std::string_view kManagedPath = "managedReferences[";

/// Follows a document's fields, to name each as an override would.
class PropertyPaths {
 public:
  std::string next(const YamlField& field);

 private:
  struct Block {
    std::size_t indent;
    std::string path;
    int items = 0;
  };
  std::vector<Block> open_;
  std::string_view rid_;  ///< Of the [SerializeReference] object that is being read.
};

}  // namespace locosim
