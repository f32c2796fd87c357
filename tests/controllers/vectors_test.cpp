// Frames recorded from the C# controller. Where `exact` is 1 every float has the same bits, facing aside.
#include <cmath>
#include <filesystem>

#include "support/sandbox.hpp"

namespace locosim::test {
namespace {

std::vector<std::string> vectorNames() {
  std::vector<std::string> names;
  for (const auto& entry : std::filesystem::directory_iterator(projectPath("tests/data/vectors"))) {
    names.push_back(entry.path().filename());
  }
  std::sort(names.begin(), names.end());
  return names;
}

bool cellAgrees(const std::string& column, const std::string& want, const std::string& got, bool exact) {
  if (column == "state") return want == got;
  const float gap = std::strtof(want.c_str(), nullptr) - std::strtof(got.c_str(), nullptr);
  if (column == "facing") return std::abs(std::remainder(gap, 360)) <= 0.1;
  return std::abs(gap) <= (exact ? 0 : 0.01F);
}

class Vectors : public Sandbox, public testing::WithParamInterface<std::string> {};

TEST_P(Vectors, MatchTheController) {
  const std::string folder = projectPath("tests/data/vectors/" + GetParam());
  const std::vector<CsvRow> want = rowsOf(contentsOf(folder + "/frames.csv"));
  const std::vector<CsvRow> got =
      rowsOf(outputOf("cd '" + folder + "'; locosim --preset preset.json --trace trace.json"));
  ASSERT_EQ(got.size(), want.size());
  for (std::size_t i = 0; i < want.size(); ++i) {
    for (const auto& [column, value] : want[i]) {
      if (column == "exact") continue;
      ASSERT_TRUE(cellAgrees(column, value, got[i].at(column), want[i].at("exact") == "1"))
          << "frame " << i + 1 << ": " << column << " is " << got[i].at(column) << ", not " << value;
    }
  }
}

INSTANTIATE_TEST_SUITE_P(All, Vectors, testing::ValuesIn(vectorNames()), [](const auto& test) {
  std::string name = test.param;
  std::replace(name.begin(), name.end(), '-', '_');
  return name;
});

TEST(VectorFolder, HoldsAllTwentyFour) { EXPECT_EQ(vectorNames().size(), 24U); }

}  // namespace
}  // namespace locosim::test
