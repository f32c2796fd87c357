#include "checks.hpp"

#include <cmath>
#include <cstdio>
#include <cstdlib>

#include "base/words.hpp"
#include "features/convert/excerpt.hpp"
#include "io/trace_json.hpp"
#include "locosim/error.hpp"
#include "sim/measure/columns.hpp"
#include "sim/play/run.hpp"

namespace locosim::fuzz {

using namespace converting;

void require(bool holds, const char* what) {
  if (holds) return;
  static_cast<void>(std::fprintf(stderr, "broken: %s\n", what));
  std::abort();
}

void takeNote(const std::string& note) {
  require(note.starts_with("input:"), "a message names the file");
  require(printable(note) == note, "a message is printable");
}

Located fileOf(std::string bytes) { return {Source::inMemory("input", std::move(bytes)), "", "input"}; }

bool accepts(const std::function<void()>& read) {
  try {
    read();
    return true;
  } catch (const Error& error) {
    takeNote(error.what());
    return false;
  }
}

void checkTimeline(const Timeline& timeline) {
  constexpr int kFramesPlayed = 40;
  std::optional<Run> run;
  if (!accepts([&] { run.emplace(Stats(), timeline); })) return;
  const Frame* frame = run->next();
  require(frame != nullptr, "a trace has a frame");
  for (int i = 1; i < kFramesPlayed && run->next() != nullptr;) ++i;
  for (const Column& column : columnTable()) require(std::isfinite(column.get(*frame)), "output is finite");

  if (timeline.summary().seconds < 2 * kSampleSlack) return;
  const std::string json = traceJson(excerptOf(*timeline.steps(), {0, 1}, kDefaultFps));
  require(readPackedTrace(Source::inMemory("converted", json)).steps.mark().steps > 0, "a converted trace reads back");
}

}  // namespace locosim::fuzz
