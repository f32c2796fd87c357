// Where a run gets its inputs: a script sampled at some rate, or a log with frames of its own.
#pragma once

#include <memory>
#include <optional>

#include "locosim/frame.hpp"
#include "model/stats.hpp"
#include "model/vector.hpp"

namespace locosim {

inline constexpr double kDefaultFps = 60;

struct Start {
  Vec<float> velocity;
  float facing = 0;  ///< In (-180, 180].
};

/// One pass over a trace.
class InputStream {
 public:
  virtual ~InputStream() = default;
  /// False after the last frame. `input` must be the same object, unchanged, on every call.
  virtual bool next(Input& input) = 0;
};

/// What is known of a trace before it is played.
struct TraceFacts {
  Start start;
  std::optional<double> fps;  ///< None where each frame has its own dt.
  Buttons buttonsUsed = ~Buttons{0};
  bool rawStick = false;
};

/// A trace, which any number of threads may play at once.
class InputSource {
 public:
  virtual ~InputSource() = default;
  [[nodiscard]] virtual TraceFacts facts() const = 0;
  /// At `fps`, or else at its own rate. Throws Error if that gives no frame or too many. The source must outlive the
  /// stream.
  [[nodiscard]] virtual std::unique_ptr<InputStream> play(std::optional<double> fps) const = 0;
};

/// Throws Error unless these stats can read a raw stick.
void requireRawStickRange(const Stats& stats);

}  // namespace locosim
