// Reads any bytes as the choices that write a script, and plays that on lanes and in Lua.
#include "../support/random_script.hpp"
#include "checks.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace locosim;
  using namespace locosim::test;
  Random random(size);
  const auto choose = [&](std::size_t choices) -> std::size_t { return size > 0 ? data[--size] % choices : 0; };
  const std::string source = ScriptWriter(choose).script();
  fuzz::accepts([&] {
    const std::vector<Stats> presets = randomPresets(loadScript("input", source), random, 5);
    StepTrace trace;
    trace.fps = 20;
    trace.steps = {Step::hold(0.2, 0, 1), Step::hold(0.2, -1, 0.5, button::jump | button::run), Step::hold(0.2, 0, 0)};
    trace.start.judged = random.chance(0.5);
    fuzz::require(compareLanes(presets, trace, availableInstructionSets().front()).difference.empty(),
                  "lanes do as Lua does");
  });
  return 0;
}
