#include "features/plot/run_outline.hpp"

#include <algorithm>
#include <bit>
#include <utility>

#include "sim/trace/sampler.hpp"

namespace locosim::plotting {
namespace {

// For all the runs of a picture together.
constexpr std::size_t kMostStretches = 4096;
constexpr std::size_t kMostFrames = 300'000;  // ten minutes: eight runs at 60 fps, or two at 240
constexpr std::size_t kMostTransitions = 1000;
// A run of more than so many seconds keeps all its frames only if they fit in so many bytes.
constexpr double kSecondsAlwaysWhole = 720;
constexpr std::size_t kMostBytes = 1'000'000;
/// A longer flight is not kept as a jump.
constexpr std::size_t kMostJumpFrames = 2000;

/// The points with the lowest and the highest `Value`. NaN is passed over, unless there is nothing else.
template <class Point, float Point::*Value>
struct Extremes {
  Point low;
  Point high;

  void absorb(const Extremes& later) {
    if (later.low.*Value < low.*Value || std::isnan(low.*Value)) low = later.low;
    if (later.high.*Value > high.*Value || std::isnan(high.*Value)) high = later.high;
  }
};

template <class Point, std::size_t Count>
void appendInOrder(std::array<Point, Count> points, std::vector<Point>& line) {
  std::stable_sort(points.begin(), points.end(), [](const Point& a, const Point& b) { return a.time < b.time; });
  for (std::size_t i = 0; i < Count; ++i) {
    if (i == 0 || points[i].time > points[i - 1].time) line.push_back(points[i]);
  }
}

/// The columns that have a line. Those of the fields follow them.
constexpr auto kLineColumns = std::to_array<std::string_view>(
    {"speed", "forward_speed", "turning_speed", "pos_y", "move_x", "move_y", "camera_yaw"});

std::array<float, kLineColumns.size()> lineValuesOf(const Frame& frame) {
  constexpr float kGap = std::numeric_limits<float>::quiet_NaN();
  const bool steered = frame.forwardSpeed != 0 || frame.turningSpeed != 0;
  return {frame.speed,
          steered ? frame.forwardSpeed : kGap,
          steered ? frame.turningSpeed : kGap,
          frame.posY,
          frame.input.moveX,
          frame.input.moveY,
          frame.input.cameraYaw};
}

struct Bucket {
  explicit Bucket(const TracedFrame& frame) : fastest(frame) {
    const double time = frame.input.endTime;
    lines.reserve(kLineColumns.size() + frame.fields.size());
    for (const float value : lineValuesOf(frame)) lines.push_back({{time, value}, {time, value}});
    for (const float value : frame.fields) lines.push_back({{time, value}, {time, value}});
    across.low = across.high = ahead.low = ahead.high = up.low = up.high = footprintOf(frame);
  }

  void absorb(const Bucket& later) {
    for (std::size_t i = 0; i < lines.size(); ++i) lines[i].absorb(later.lines[i]);
    across.absorb(later.across);
    ahead.absorb(later.ahead);
    up.absorb(later.up);
    if (later.fastest.speed > fastest.speed) fastest = later.fastest;
  }

  std::vector<Extremes<Sample, &Sample::value>> lines;
  Extremes<Footprint, &Footprint::x> across{};
  Extremes<Footprint, &Footprint::z> ahead{};
  Extremes<Footprint, &Footprint::y> up{};
  TracedFrame fastest;
};

class Outliner {
 public:
  explicit Outliner(std::size_t runCount) : runCount_(runCount) {}

  void add(TracedFrame frame) {
    if (outline_.frameCount > 0) travelled_ += length(Vec<float>{frame.posX - last_.x, frame.posZ - last_.z});
    frame.travelled = static_cast<float>(travelled_);
    if (outline_.frameCount == 0) {
      outline_.time.from = outline_.time.to = frame.input.endTime - frame.input.dt;
      outline_.rawStick = frame.input.rawStick;
      outline_.path.push_back(footprintOf(frame));
    }
    const Span span{outline_.time.to, frame.input.endTime};
    outline_.time.to = span.to;
    outline_.states[frame.state].add(span);
    for (std::size_t bit = 0; bit < outline_.buttons.size(); ++bit) {
      if (((buttonsDown(frame.input) >> bit) & 1U) != 0) outline_.buttons[bit].add(span);
    }
    if (frame.state != frame.previousState && ++outline_.transitionCount <= kMostTransitions / runCount_) {
      outline_.transitions.push_back(frame);
    }
    addFrame(outline_.totals, frame);
    hashInputs(frame.input);
    addToStretches(frame);
    followFlight(frame);
    ++outline_.frameCount;
    outline_.whole = outline_.whole && hasRoomForFrames();
    if (outline_.whole) outline_.frames.add(frame);
    last_ = footprintOf(frame);
  }

  RunOutline finish(const Fields& fields) && {
    if (outline_.frameCount == 0) return {};
    if (!outline_.whole) thinFrames();
    for (std::size_t i = 0; i < kLineColumns.size(); ++i) outline_.lines[std::string(kLineColumns[i])] = lineAt(i);
    for (std::size_t i = 0; i < fields.size(); ++i) {
      const std::vector<Sample> line = lineAt(kLineColumns.size() + i);
      const auto isGap = [](const Sample& sample) { return std::isnan(sample.value); };
      if (!std::ranges::all_of(line, isGap)) outline_.lines[fields[i].key()] = line;
    }
    for (const Bucket& stretch : stretches_) {
      appendInOrder(std::array{stretch.across.low, stretch.across.high, stretch.ahead.low, stretch.ahead.high,
                               stretch.up.low, stretch.up.high},
                    outline_.path);
    }
    outline_.path.push_back(last_);
    return std::move(outline_);
  }

 private:
  [[nodiscard]] std::vector<Sample> lineAt(std::size_t index) const {
    std::vector<Sample> line;
    for (const Bucket& stretch : stretches_)
      appendInOrder(std::array{stretch.lines[index].low, stretch.lines[index].high}, line);
    return line;
  }

  [[nodiscard]] bool hasRoomForFrames() const {
    return outline_.frameCount <= kMostFrames / runCount_ &&
           (outline_.time.to - outline_.time.from <= kSecondsAlwaysWhole ||
            outline_.frames.bytes() <= kMostBytes / runCount_);
  }

  void thinFrames() {
    std::map<std::uint64_t, const TracedFrame*> kept;
    for (const Bucket& stretch : stretches_) kept[stretch.fastest.number] = &stretch.fastest;
    for (const TracedFrame& frame : outline_.transitions) kept[frame.number] = &frame;
    outline_.frames = {};
    for (const auto& numbered : kept) outline_.frames.add(*numbered.second);
  }

  void addToStretches(const TracedFrame& frame) {
    if (outline_.frameCount % outline_.stride != 0) {
      stretches_.back().absorb(Bucket(frame));
      return;
    }
    if (const std::size_t half = kMostStretches / (runCount_ + 1) / 2; stretches_.size() == 2 * half) {
      for (std::size_t i = 0; i < half; ++i) {
        stretches_[2 * i].absorb(stretches_[2 * i + 1]);
        stretches_[i] = stretches_[2 * i];
      }
      stretches_.erase(stretches_.begin() + static_cast<std::ptrdiff_t>(half), stretches_.end());
      outline_.stride *= 2;
    }
    stretches_.emplace_back(frame);
  }

  void followFlight(const TracedFrame& frame) {
    constexpr float kClearlyLonger = 1.001F;  // of jumps that differ by rounding alone, the first is kept
    if (flight_.path.size() > kMostJumpFrames) flight_.path.clear();
    if (!flight_.path.empty()) {
      flight_.path.push_back(footprintOf(frame));
      flight_.height = std::max(flight_.height, frame.posY - flight_.path.front().y);
    }
    if (!frame.grounded) return;
    const bool jumped = flight_.path.size() > 2 && flight_.height > 0;
    if (jumped && flight_.length() > kClearlyLonger * outline_.longestJump.length()) outline_.longestJump = flight_;
    flight_.path.assign(1, footprintOf(frame));
    flight_.height = 0;
  }

  void hashInputs(const Input& input) {
    constexpr std::uint64_t kFnvPrime = 0x100000001B3;
    // Adding zero turns -0, which a saved run writes as 0, into 0.
    const auto bits = [](float value) { return std::bit_cast<std::uint32_t>(value + 0.0F); };
    for (const std::uint32_t word :
         {bits(input.moveX), bits(input.moveY), bits(input.cameraYaw), buttonsDown(input), 1U}) {
      outline_.inputsHash = (outline_.inputsHash ^ word) * kFnvPrime;
    }
  }

  std::size_t runCount_;
  RunOutline outline_;
  std::vector<Bucket> stretches_;
  Footprint last_{};
  double travelled_ = 0;
  Arc flight_;  ///< Since the last frame on the ground.
};

}  // namespace

void Spans::add(Span span) {
  constexpr std::size_t kMostSpans = 200;
  constexpr double kLeastSlack = 1e-4;
  append(span);
  while (spans_.size() > kMostSpans) {
    slack_ = std::max(2 * slack_, kLeastSlack);
    for (const Span& old : std::exchange(spans_, {})) append(old);
  }
}

void Spans::append(Span span) {
  if (!spans_.empty() && span.from - spans_.back().to <= slack_) {
    spans_.back().to = span.to;
  } else {
    spans_.push_back(span);
  }
}

RunOutline outlineOf(FrameStream& frames, Span window, std::size_t runCount, const Fields& fields,
                     const FrameLog* log) {
  const bool readsCells = std::ranges::any_of(fields, [](const Field& field) { return field.column == nullptr; });
  const std::unique_ptr<FrameLogReader> rows = readsCells ? log->read() : nullptr;  // in step with the frames
  Outliner outliner(runCount);
  TracedFrame traced;
  double end = 0;
  while (const Frame* frame = frames.next()) {
    end = frame->input.endTime;
    if (end > window.to + kSampleSlack) break;
    const bool changed = frame->state != frame->previousState;
    const Reason reason = changed ? frame->reason : traced.reason;
    traced = {*frame, changed ? frame->number : traced.entered};
    traced.reason = reason;
    if (rows) rows->next();
    traced.fields.reserve(fields.size());
    for (const Field& field : fields) traced.fields.push_back(field.valueIn(*frame, frames.memory(), rows.get()));
    if (frame->input.endTime > window.from + kSampleSlack) outliner.add(traced);
  }
  RunOutline outline = std::move(outliner).finish(fields);
  if (outline.frameCount > 0) return outline;
  while (const Frame* frame = frames.next()) end = frame->input.endTime;
  outline.time = {0, end};
  return outline;
}

}  // namespace locosim::plotting
