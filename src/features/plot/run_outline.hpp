// As much of a run as a picture can show, gathered in one pass and in bounded memory.
#pragma once

#include <array>
#include <limits>
#include <map>
#include <vector>

#include "features/plot/fields.hpp"
#include "features/plot/packing.hpp"
#include "model/names.hpp"
#include "sim/measure/metrics.hpp"

namespace locosim::plotting {

struct Span {
  double from;
  double to;
};

/// When something held, such as a state or a button. Once there are too many spans to draw, the nearest are joined.
/// None is ever dropped, however short.
class Spans {
 public:
  /// In the order of time.
  void add(Span span);

  [[nodiscard]] const std::vector<Span>& all() const { return spans_; }
  /// Whether some now cover time in which it did not hold.
  [[nodiscard]] bool joined() const { return slack_ > 0; }

 private:
  void append(Span span);

  std::vector<Span> spans_;
  double slack_ = 0;
};

/// A value of NaN is a gap in the line.
struct Sample {
  double time;
  float value;
};

struct Footprint {
  double time;
  float x;
  float y;
  float z;
  float travelled;
  float facing;
};

inline Footprint footprintOf(const TracedFrame& frame) {
  return {frame.input.endTime, frame.posX, frame.posY, frame.posZ, frame.travelled, frame.facing};
}

/// Every frame from the last on the ground to the landing.
struct Arc {
  std::vector<Footprint> path;
  float height = 0;  ///< Above the take-off.

  [[nodiscard]] float length() const { return path.empty() ? 0 : path.back().travelled - path.front().travelled; }
};

/// A long run is cut into stretches of `stride` frames, and of each only the frames with the lowest and the highest
/// value are kept. So a spike of one frame survives, where taking every nth frame would lose it.
struct RunOutline {
  std::uint64_t frameCount = 0;
  std::uint64_t stride = 1;
  Span time{};
  /// By the name of a column, or the key of a field that holds some number.
  std::map<std::string, std::vector<Sample>> lines;
  std::vector<Footprint> path;
  Arc longestJump;
  std::map<State, Spans> states;
  std::array<Spans, kButtonNames.size()> buttons;
  /// All of them if `whole`, or else the fastest of each stretch and those in `transitions`.
  PackedFrames frames;
  bool whole = true;
  bool rawStick = false;
  /// The first frames that changed state. `transitionCount` counts all.
  std::vector<TracedFrame> transitions;
  std::uint64_t transitionCount = 0;
  Totals<float> totals;
  /// Equal for runs that had the same stick, buttons and camera on every frame.
  std::uint64_t inputsHash = 0;
};

inline constexpr Span kAllTime{-std::numeric_limits<double>::infinity(), std::numeric_limits<double>::infinity()};

/// Of the frames that end after `window.from` and by `window.to`; their times must not fall. The room for detail is
/// shared among `runCount` runs, which keeps the size of a picture bounded too. `log` is that of the frames, if
/// they are read. If no frame is in the window, `time` is that of the whole run.
RunOutline outlineOf(FrameStream& frames, Span window = kAllTime, std::size_t runCount = 1, const Fields& fields = {},
                     const FrameLog* log = nullptr);

}  // namespace locosim::plotting
