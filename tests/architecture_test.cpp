// Rules of the design that a compiler does not check.
#include <algorithm>

#include "support/sandbox.hpp"

namespace locosim::test {
namespace {

using Architecture = Sandbox;

/// Each includes only itself and those before it.
const std::vector<std::string> kLayers{"locosim", "base", "model",   "sim",     "io",       "controllers",
                                       "api",     "text", "picture", "command", "features", "cli"};

std::size_t layerOf(const std::string& path) {
  const auto layer = std::find(kLayers.begin(), kLayers.end(), path.substr(0, path.find('/')));
  EXPECT_NE(layer, kLayers.end()) << path << " is in no layer";
  return static_cast<std::size_t>(layer - kLayers.begin());
}

TEST_F(Architecture, IncludesRunOneWay) {
  const auto lines = linesOf(outputOf(R"(for top in include src; do cd $PROJECT/$top; grep -r '^#include "' *; done)"));
  EXPECT_GT(lines.size(), 100U);
  for (const std::string& line : lines) EXPECT_LE(layerOf(line.substr(line.find('"') + 1)), layerOf(line)) << line;
}

TEST_F(Architecture, OnlyTheListKnowsTheControllers) {
  EXPECT_EQ(
      outputOf(
          R"(cd $PROJECT/src; grep -r '^#include "controllers/' * | grep -vP '^(controllers/\w+)/.*"\1/' | cut -d: -f1 | uniq)"),
      "controllers/list.cpp\n");
}

TEST_F(Architecture, NoFeatureReachesIntoAnother) {
  EXPECT_EQ(
      outputOf(
          R"(cd $PROJECT/src; grep -rP '^#include "features/\w+/' * | grep -cvP '^(features/\w+)/.*"\1/' || true)"),
      "0\n");
}

TEST_F(Architecture, EachDependencyStaysInItsPlace) {
  const auto foldersThatInclude = [&](const std::string& header) {
    return outputOf("cd $PROJECT; grep -rl '^#include <" + header + "' include src | xargs dirname | sort -u");
  };
  EXPECT_EQ(foldersThatInclude("CLI/"), "src/cli\n");
  EXPECT_EQ(foldersThatInclude("nlohmann/"), "src/io/json\n");
  EXPECT_EQ(foldersThatInclude("xsimd/"), "src/base\n");
  EXPECT_EQ(foldersThatInclude("fast_float/"), "src/base\n");
  EXPECT_EQ(foldersThatInclude("utf8"), "src/base\nsrc/io/files\n");
  EXPECT_EQ(foldersThatInclude("Eigen/"), "src/base\n");
  EXPECT_EQ(foldersThatInclude("uv.h"), "src/io\n");
}

// The sanitizers bring symbols of their own.
#ifndef LOCOSIM_SANITIZED
TEST_F(Architecture, NoCallToMathsThatDiffersBetweenMachines) {
  // Lua's own objects are elsewhere. Its ^ does call pow, as the manual says.
  const std::string imports =
      outputOf(R"sh(find "$(dirname "$(command -v locosim)")/src" -name '*.o' -exec nm -u {} +)sh");
  EXPECT_TRUE(has(imports, " fopen"));
  for (const std::string name : {"sin", "cos", "sincos", "tan", "asin", "acos", "atan", "atan2", "exp", "exp2", "log",
                                 "log2", "log10", "pow", "hypot", "cbrt"}) {
    for (const char* ending : {"\n", "f\n"}) EXPECT_FALSE(has(imports, " " + name + ending));
  }
}

#ifdef __x86_64__
// The linker keeps one copy of an inline function for everyone, and it could be the one compiled for AVX.
TEST_F(Architecture, AvxKernelsShareNoCode) {
  EXPECT_EQ(
      outputOf(
          R"sh(find "$(dirname "$(command -v locosim)")/src" -name 'avx*.o' -exec nm -C {} + | awk '$2 ~ /^[TW]$/ {print $3}' | sort -u)sh"),
      "locosim::platformer::playAvx2(locosim::BatchJob\nlocosim::platformer::playAvx512(locosim::BatchJob\n"
      "locosim::script::lanes::interpretWithAvx2(locosim::script::lanes::Registers&,\n");
}
#endif
#endif

}  // namespace
}  // namespace locosim::test
