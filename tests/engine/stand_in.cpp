// The whole program, with a stand-in for a game engine in the place of the script that $ENGINE names. The stand-in has
// that script's rules, but cannot be copied or written to, and holds one character at a time on each thread. The last
// line on standard error is the number of frames that it played.
#include <atomic>
#include <cstdlib>

#include "base/format.hpp"
#include "cli/command_line.hpp"
#include "io/preset_file.hpp"
#include "model/rules.hpp"

namespace locosim::test {
namespace {

class Engine final : public Controller {
 public:
  static constexpr std::uint64_t kFramesInStart = 30;

  explicit Engine(const Controller& script) : script_(script), description_(script.description()) {
    description_.memory.clear();
    description_.unknowns.clear();
    description_.cost = {.frame = 1e-4, .start = kFramesInStart, .replaysForks = true};
  }

  [[nodiscard]] const Description& description() const override { return description_; }

  [[nodiscard]] std::unique_ptr<Character> begin(const Stats& stats, const Start& start, double fps) const override {
    if (length(start.velocity) != 0 || start.facing != 0) throw Error("an engine can only start at rest");
    Stats scripted(script_);
    scripted.tileSize = stats.tileSize;
    for (const StatId stat : stats.idsWithSurface()) scripted[stat] = stats[stat];
    return std::make_unique<Replayed>(*this, scripted, fps);
  }

  /// With replays and starts.
  [[nodiscard]] std::uint64_t frames() const { return frames_; }

 private:
  class Replayed final : public Character {
   public:
    Replayed(const Engine& engine, const Stats& stats, double fps) : Character(fps), engine_(engine), stats_(stats) {}

    [[nodiscard]] std::unique_ptr<Character> fork() const override { return std::make_unique<Replayed>(*this); }

    void countFromHere() override {
      origin_ = position_;
      frame_.posX = frame_.posZ = 0;
    }

   private:
    void play() override {
      static std::atomic<std::uint64_t> moments = 0;
      thread_local std::optional<Stepper> live;
      thread_local std::uint64_t liveMoment = 0;
      if (past_.empty() || liveMoment != moment_) {
        liveMoment = 0;
        live.emplace(stats_);
        for (const Input& input : past_) live->step(input);
        engine_.frames_ += kFramesInStart + past_.size();
      }
      ++engine_.frames_;
      moment_ = liveMoment = ++moments;
      const std::uint64_t number = frame_.number;
      frame_ = live->step(past_.emplace_back(frame_.input));
      frame_.number = number;
      position_ = {frame_.posX, frame_.posZ};
      frame_.posX -= origin_.x;
      frame_.posZ -= origin_.z;
    }

    const Engine& engine_;
    Stats stats_;
    std::vector<Input> past_;
    std::uint64_t moment_ = 0;  ///< Names this past, so that a fork can go on with the character that is live.
    Vec<float> position_;
    Vec<float> origin_;
  };

  const Controller& script_;
  Description description_;
  mutable std::atomic<std::uint64_t> frames_ = 0;
};

}  // namespace
}  // namespace locosim::test

int main(int count, char** arguments) {  // NOLINT(bugprone-exception-escape): a test then fails
  using namespace locosim;
  const char* script = std::getenv("ENGINE");  // NOLINT(concurrency-mt-unsafe): there is one thread yet
  auto made = std::make_unique<test::Engine>(loadPreset(script != nullptr ? script : "hero.lua").stats.controller());
  const test::Engine& engine = *made;
  keepController(std::move(made));
  const Exit status = runProgram(count, arguments);
  fmt::print(stderr, "{}\n", engine.frames());
  return static_cast<int>(status);
}
