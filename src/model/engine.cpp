#include "model/engine.hpp"

#include <atomic>

#include "base/format.hpp"
#include "base/words.hpp"
#include "model/course.hpp"

namespace locosim {
namespace {

std::uint64_t uniqueNumber() {
  static std::atomic<std::uint64_t> last = 0;
  return ++last;
}

std::uint64_t numberOfThread() {
  thread_local const std::uint64_t number = uniqueNumber();
  return number;
}

}  // namespace

class EngineController::Replayed final : public Character {
 public:
  Replayed(const EngineController& controller, const Stats& stats, const Start& start, double fps)
      : Character(fps), controller_(controller), stats_(stats), course_(start.course) {}

  [[nodiscard]] std::unique_ptr<Character> fork() const override { return std::make_unique<Replayed>(*this); }

  void countFromHere() override {
    const float along = controller_.description().axes == Axes::sideOn ? frame_.posX : frame_.posZ;
    const auto rise = static_cast<float>(planeAt(stats_.slope()).heightAt(along));
    heightOfOrigin_ += rise;
    frame_.posY -= rise;
    origin_ = position_;
    frame_.posX = frame_.posZ = 0;
  }

  [[nodiscard]] std::span<const float> memory() const override {
    if (!controller_.description().memory.empty())
      withEngine(moment_, 0, [&](Engine& engine, const Frame& /*last*/) { memory_ = engine.memory(); });
    return memory_;
  }

 private:
  void play() override {
    constexpr double kSlack = 1e-3;
    if (std::abs(frame_.input.dt * fps() - 1) > kSlack) {
      fail("{} moves on a fixed tick, so it cannot play frames of other lengths; give --fps {}",
           printable(controller_.description().name), fps());
    }
    past_.push_back(frame_.input);
    const std::uint64_t number = frame_.number;
    const State before = frame_.state;
    withEngine(std::exchange(moment_, uniqueNumber()), 1,
               [&](Engine& /*engine*/, const Frame& last) { frame_ = last; });
    frame_.number = number;
    frame_.previousState = before;
    position_ = {frame_.posX, frame_.posZ};
    frame_.posX -= origin_.x;
    frame_.posY -= heightOfOrigin_;
    frame_.posZ -= origin_.z;
  }

  /// Brings an engine to the end of the past. One that is at moment `known` lacks only the last `missing` inputs.
  template <class Use>
  void withEngine(std::uint64_t known, std::size_t missing, Use use) const {
    Running running = controller_.borrow(fps(), known);
    try {
      if (known == 0 || running.moment != known) {
        running.engine->restart(stats_, course_.get());
        missing = past_.size();
      }
      use(*running.engine, missing > 0 ? running.engine->play(std::span(past_).last(missing)) : frame_);
      running.moment = moment_;
    } catch (const StepFailure& failure) {
      running.moment = 0;
      controller_.giveBack(std::move(running));
      throw StepFailure(fmt::format("{} (at frame {})", failure.what(), frame_.number));
    }
    controller_.giveBack(std::move(running));
  }

  const EngineController& controller_;
  Stats stats_;
  std::shared_ptr<const Course> course_;
  std::vector<Input> past_;
  std::uint64_t moment_ = 0;  ///< A fork shares it, and so can go on with the same engine.
  Vec<float> position_;
  Vec<float> origin_;
  float heightOfOrigin_ = 0;
  mutable std::vector<float> memory_;
};

std::unique_ptr<Character> EngineController::begin(const Stats& stats, const Start& start, double fps) const {
  if (length(start.velocity) != 0 || start.facing != 0) {
    fail("{} can only start at rest; take \"initial\" out of the trace, and begin it with a run-up",
         printable(description().name));
  }
  return std::make_unique<Replayed>(*this, stats, start, fps);
}

void EngineController::adopt(std::unique_ptr<Engine> engine, double fps) { giveBack({std::move(engine), fps}); }

EngineController::Running EngineController::borrow(double fps, std::uint64_t moment) const {
  std::unique_lock lock(mutex_);
  const auto fitness = [&](const Running& one) {
    return std::tuple(one.fps == fps, moment != 0 && one.moment == moment, one.thread == numberOfThread());
  };
  const auto best = std::ranges::max_element(idle_, {}, fitness);
  if (best != idle_.end()) {
    Running running = std::move(*best);
    idle_.erase(best);
    if (running.fps == fps) return running;
    lock.unlock();  // one at another rate makes way, so that there are never more engines than threads
  } else {
    lock.unlock();
  }
  return {launch(fps), fps};
}

void EngineController::giveBack(Running running) const {
  running.thread = numberOfThread();
  const std::lock_guard lock(mutex_);
  idle_.push_back(std::move(running));
}

}  // namespace locosim
