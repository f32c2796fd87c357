#include "cli/plot/pictures.hpp"

#include "base/compose.hpp"

namespace locosim {

std::vector<std::string> fileLabels(const std::vector<std::string>& paths) {
  std::vector<std::string> names;
  for (const std::string& path : paths) names.push_back(path.substr(path.find_last_of("/\\") + 1));
  std::vector<std::string> labels;
  for (std::size_t i = 0; i < paths.size(); ++i) {
    labels.push_back(std::count(names.begin(), names.end(), names[i]) > 1 ? paths[i] : names[i]);
  }
  return labels;
}

void requireFewEnough(std::size_t count, std::string_view what) {
  if (count <= kMostSeries) return;
  fail("that makes {} {}, and more than {} cannot be told apart in one plot; split them over several", count, what,
       kMostSeries);
}

}  // namespace locosim
