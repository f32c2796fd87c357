#include <iostream>
#include <locosim/simulate.hpp>

int main() {
  try {
    locosim::Preset preset = locosim::Preset::load("run");
    preset.set("runningTurningDrag", 20);

    locosim::simulate(preset, locosim::Trace::load("zigzag"), [](const locosim::Frame& frame) {
      if (frame.state != frame.previousState) std::cout << frame.number << ' ' << nameOf(frame.state) << '\n';
    });
    std::cout << "slides " << locosim::measure(preset, "run_turn_slide").value() << " m\n";
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 2;
  }
}
