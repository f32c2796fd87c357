// Reads any bytes as an .inputtrace recording.
#include "checks.hpp"
#include "io/recording/recording.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace locosim;
  using namespace locosim::fuzz;
  static const RecordingOptions options = [] {
    RecordingOptions all;
    for (const char* binding : {"move=wasd,dpad,leftStick,rightStick", "dash=e,rightTrigger,<Mouse>/leftButton"})
      rebind(all, binding);
    return all;
  }();
  std::shared_ptr<const Timeline> trace;
  if (accepts([&] { trace = readRecording(fileOf({data, data + size}).source, options, takeNote); }))
    checkTimeline(*trace);
  return 0;
}
