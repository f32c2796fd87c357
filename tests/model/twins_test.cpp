// Neither the axis that a character runs along nor the unit that its script works in changes any answer.
#include <algorithm>
#include <nlohmann/json.hpp>

#include "base/format.hpp"
#include "base/random.hpp"
#include "base/words.hpp"
#include "sim/measure/metrics.hpp"
#include "support/sandbox.hpp"

namespace locosim::test {
namespace {

/// `push`, `along` and `ahead` hide the axis, and `px` the unit.
constexpr std::string_view kTwinRules = R"(
memory = {coyote = 0, buffer = 0, spare = 0, dashing = -2, way = 1}
function step(body, input, stats)
  local dt, tilt, speed = input.dt, push(input), along(body.velocity)
  local goal = tilt * stats.speed * (input.held.run and stats.sprint or 1)
  local rate = (tilt ~= 0 and stats.acceleration or stats.friction) * (body.grounded and 1 or stats.air_control)
  speed = eases and lerp(speed, goal, rate / stats.speed * dt) or move_toward(speed, goal, rate * dt)
  if tilt ~= 0 then body.way = tilt > 0 and 1 or -1 end
  body.dashing = body.dashing - dt
  if dashes and input.pressed.dash and body.dashing < -1 then body.dashing = 0.15 end
  if body.dashing > 0 then speed = body.way * 2 * stats.speed end
  body.velocity = ahead(speed)

  body.coyote = body.grounded and stats.coyote_time or body.coyote - dt
  body.buffer = input.pressed.jump and stats.jump_buffer or body.buffer - dt
  if body.grounded then body.spare = air_jumps end
  body.vel_y = math.max(body.vel_y - stats.gravity * dt, -stats.max_fall)
  if body.buffer > 0 and (body.coyote > 0 or body.spare > 0) then
    if body.coyote <= 0 then body.spare = body.spare - 1 end
    body.vel_y, body.coyote, body.buffer = stats.jump_speed, 0, 0
  elseif input.released.jump and body.vel_y > 0 then
    body.vel_y = body.vel_y * stats.jump_cut
  end
  move(body)
end
)";

constexpr std::string_view kAlongX = R"(
local function push(input) return input.stick.x end
local function along(velocity) return velocity.x end
local function ahead(speed) return vec(speed, 0) end
)";

constexpr std::string_view kAlongZ = R"(
local function push(input) return input.stick.z end
local function along(velocity) return velocity.z end
local function ahead(speed) return vec(0, speed) end
)";

std::string twinStats(Random& random) {
  constexpr std::array<std::string_view, 3> kTicks{"", "fixed_fps = 30", "fixed_fps = 50"};
  std::string text = fmt::format("{}\nstats = {{", kTicks.at(random.below(kTicks.size())));
  const auto add = [&](std::string_view name, double low, double high, std::string_view unit = "") {
    text += fmt::format("{} = {:.3f}{}, ", name, random.between(low, high), unit);
  };
  add("speed", 4, 10, " * px");
  add("acceleration", 20, 60, " * px");
  add("friction", 20, 60, " * px");
  add("gravity", 35, 60, " * px");
  add("jump_speed", 10, 16, " * px");
  add("max_fall", 12, 30, " * px");
  add("sprint", 1, 1.6);
  add("air_control", 0.2, 1);
  add("jump_cut", 0.3, 1);
  add("coyote_time", 0.01, 0.15);
  add("jump_buffer", 0.01, 0.15);
  text += fmt::format("}}\nlocal eases = {}\n", random.chance(0.4));
  text += fmt::format("local dashes = {}\n", random.chance(0.4));
  return text + fmt::format("local air_jumps = {}\n", random.below(2));
}

bool needsASecondAxis(std::string_view name) {
  const auto isInName = [&](std::string_view word) { return name.find(word) != std::string_view::npos; };
  return std::ranges::any_of(std::array{"turn", "diagonal", "stick-skew", "dead-zone"}, isInName);
}

/// Figures by name. One that is missing or empty does not apply.
using Figures = std::map<std::string, std::string>;

class Twins : public Sandbox, public testing::WithParamInterface<int> {
 protected:
  void SetUp() override {
    Sandbox::SetUp();
    Random random(static_cast<std::uint64_t>(GetParam()));
    const std::string stats = twinStats(random);
    // A power of two scales a float exactly, so no threshold falls on another frame.
    const int tile = 8 << random.below(4);
    write("side.lua", fmt::format("local px = 1\n{}{}{}", stats, kAlongX, kTwinRules));
    write("forward.lua", fmt::format("local px = 1\n{}{}{}", stats, kAlongZ, kTwinRules));
    write("pixels.lua", fmt::format("tile_size = {0}\nlocal px = {0}\n{1}{2}{3}", tile, stats, kAlongX, kTwinRules));
  }

  /// `figuresOf` is given the name of each script.
  template <class Find>
  void expectAgreement(Find figuresOf) {
    const Figures side = figuresOf("side.lua");
    Figures forward = figuresOf("forward.lua");
    EXPECT_EQ(figuresOf("pixels.lua"), side) << read("pixels.lua");
    std::erase_if(forward, [](const auto& figure) { return needsASecondAxis(figure.first); });
    EXPECT_EQ(forward, side) << read("side.lua");
  }
};

TEST_P(Twins, HaveOneFeel) {
  expectAgreement([&](const std::string& script) {
    Figures figures = rowsOf(outputOf(fmt::format("locosim measure --preset {} --metrics {} --format csv --precision 5",
                                                  script, join(namesIn(everyFeelMetric()), ","))))
                          .at(0);
    std::erase_if(figures, [](const auto& figure) { return figure.first == "preset" || figure.second.empty(); });
    EXPECT_GE(figures.size(), 15U);
    return figures;
  });
}

TEST_P(Twins, HaveOneReach) {
  expectAgreement([&](const std::string& script) {
    Figures figures;
    for (const CsvRow& row :
         rowsOf(outputOf("locosim reach --moves jump --rise -2,0,0.5 --format csv --preset " + script)))
      figures[row.at("moves") + " to " + row.at("rise")] = row.at("reach");
    EXPECT_EQ(figures.size(), 3U);
    return figures;
  });
}

TEST_P(Twins, HaveTheSameFaults) {
  expectAgreement([&](const std::string& script) {
    const Result audit = locosim("audit --budget 100 --format json --preset " + script);
    EXPECT_LT(audit.status, 2) << audit.err;
    const nlohmann::json report = nlohmann::json::parse(audit.out);
    Figures figures;
    for (const nlohmann::json& finding : report.at("findings")) figures[finding.at("id")] = finding.at("size").dump();
    return figures;
  });
}

INSTANTIATE_TEST_SUITE_P(Seeds, Twins, testing::Range(1, 5));

}  // namespace
}  // namespace locosim::test
