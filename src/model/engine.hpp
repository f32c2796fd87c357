// What any game engine needs to be a controller. An engine holds one character at a time, and can only start it afresh
// and play it forward. So a Character here is its past inputs, which are played again whenever no engine is at their
// end.
#pragma once

#include <list>
#include <mutex>

#include "model/controller.hpp"

namespace locosim {

/// One running copy of a game. After a StepFailure it can be restarted; after any other Error it is dropped.
class Engine {
 public:
  virtual ~Engine() = default;
  /// With a fresh character, at rest. `course` may be null.
  virtual void restart(const Stats& stats, const Course* course) = 0;
  /// Returns the last frame. Its number is not read.
  virtual Frame play(std::span<const Input> inputs) = 0;
  /// As Description::memory lists it.
  virtual std::vector<float> memory() = 0;
};

/// It launches an engine for each thread that plays at once.
class EngineController : public Controller {
 public:
  [[nodiscard]] std::unique_ptr<Character> begin(const Stats& stats, const Start& start, double fps) const final;

 protected:
  [[nodiscard]] virtual std::unique_ptr<Engine> launch(double fps) const = 0;
  /// Hands over one that is running already.
  void adopt(std::unique_ptr<Engine> engine, double fps);

 private:
  class Replayed;

  struct Running {
    std::unique_ptr<Engine> engine;
    double fps;
    std::uint64_t moment = 0;  ///< Names the past that it has played; 0 for none.
    std::uint64_t thread = 0;  ///< The last to use it.
  };

  /// Takes an engine out of the idle ones: that which is at this moment if any is, or else one that is least missed.
  Running borrow(double fps, std::uint64_t moment) const;
  void giveBack(Running running) const;

  mutable std::mutex mutex_;
  mutable std::list<Running> idle_;
};

}  // namespace locosim
