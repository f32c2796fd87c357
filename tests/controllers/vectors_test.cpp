// Frames recorded from each controller's own code, or for unreal worked out from its rules.
// Where `exact` is 1 every float has the same bits, facing aside.
#include <cmath>
#include <filesystem>

#include "support/sandbox.hpp"

namespace locosim::test {
namespace {

/// Each as a path from tests/data.
std::vector<std::string> vectorNames() {
  std::vector<std::string> names;
  const std::string data = projectPath("tests/data/");
  for (const char* folder : {"vectors", "controller-vectors"}) {
    for (const auto& entry : std::filesystem::recursive_directory_iterator(data + folder)) {
      if (entry.path().filename() == "frames.csv")
        names.push_back(entry.path().parent_path().string().substr(data.size()));
    }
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
  const std::string folder = projectPath("tests/data/" + GetParam());
  const std::vector<CsvRow> want = rowsOf(contentsOf(folder + "/frames.csv"));
  const std::vector<CsvRow> got =
      rowsOf(outputOf("cd '" + folder + "'; locosim --preset preset.json --trace trace.json"));
  ASSERT_EQ(got.size(), want.size());
  for (std::size_t i = 0; i < want.size(); ++i) {
    for (const auto& [column, value] : want[i]) {
      if (column == "exact") continue;
      ASSERT_TRUE(cellAgrees(column, value, got[i].at(column), want[i].contains("exact") && want[i].at("exact") == "1"))
          << "frame " << i + 1 << ": " << column << " is " << got[i].at(column) << ", not " << value;
    }
  }
}

INSTANTIATE_TEST_SUITE_P(All, Vectors, testing::ValuesIn(vectorNames()), [](const auto& test) {
  std::string name = test.param;
  std::replace_if(
      name.begin(), name.end(), [](char c) { return c == '-' || c == '/'; }, '_');
  return name;
});

TEST(VectorFolder, HoldsEveryControllersVectors) { EXPECT_EQ(vectorNames().size(), 24U + 10 + 6 + 6 + 5); }

class Quirks : public Sandbox {
 protected:
  double jumpHeight(const std::string& preset, double fps) {
    const std::string csv = outputOf("locosim measure --metrics jump_height --format csv --preset " + preset +
                                     " --fps " + std::to_string(fps));
    return std::stod(rowsOf(csv).at(0).at("jump_height"));
  }
};

TEST_F(Quirks, QuakesRoundingMakesItsJumpDependOnTheFrameRate) {
  constexpr double kUnitsPerMetre = 32;
  // The game's "333 fps" is 3 ms a frame. At exactly 333, an odd frame of 4 ms may fall within the jump.
  for (const auto& [fps, units] : {std::pair{60.0, 44.50}, {125.0, 48.53}, {1000 / 3.0, 54.59}}) {
    EXPECT_NEAR(jumpHeight("quake3", fps) * kUnitsPerMetre, units, 0.006) << fps;
    EXPECT_NEAR(jumpHeight("quake3 --set snapVelocity=false", fps) * kUnitsPerMetre, 45.56, 0.015) << fps;
  }
}

TEST_F(Quirks, StarterAssetsLaunchesAgainWhileItsSensorFeelsTheFloor) {
  for (const auto& [fps, metres] : {std::pair{30, 1.283}, {60, 1.342}, {240, 1.361}})
    EXPECT_NEAR(jumpHeight("starter-assets", fps), metres, 0.0006) << fps;
}

}  // namespace
}  // namespace locosim::test
