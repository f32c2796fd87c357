#include "controllers/script/script.hpp"

#include <algorithm>

#include "controllers/script/instance.hpp"
#include "sim/play/abilities.hpp"

namespace locosim::script {
namespace {

/// Calls `act` with the body in the script's own units, which are pixels if it has tiles.
template <class Act>
void inOwnUnits(const Stats& stats, Body& body, Act act) {
  if (!stats.tileSize) return act();
  const float tile = *stats.tileSize;
  const std::array lengths{&body.velocity.x, &body.velocity.z, &body.verticalVelocity, &body.position.x,
                           &body.position.z, &body.height,     &body.floorHeight,      &body.floorBase};
  for (std::size_t i = 0; i < lengths.size(); ++i) {
    const bool isAsLeft = *lengths[i] == body.pixels[i] / tile;
    *lengths[i] = isAsLeft ? body.pixels[i] : *lengths[i] * tile;
  }
  act();
  for (std::size_t i = 0; i < lengths.size(); ++i) {
    body.pixels[i] = *lengths[i];
    *lengths[i] /= tile;
  }
}

class Script final : public Rules {
 public:
  Script(const std::string& name, const std::string& path, std::string source) : source_(std::move(source)) {
    instances_.push_back(std::make_unique<Instance>(name, path, source_, declared_));
    instances_.back()->busy = false;
  }

  [[nodiscard]] const Description& description() const override { return declared_->description; }

  StepResult step(const Stats& stats, const PreparedInput& prepared, Body& body) const override {
    return played(stats, body, [&] { return borrow()->step(stats, prepared, body); });
  }

  StepResult explain(const Stats& stats, const PreparedInput& prepared, Body& body, Explanation& into) const override {
    return played(stats, body, [&] { return borrow()->explain(stats, prepared, body, into); });
  }

  [[nodiscard]] Body spawn(const Stats& stats, const Start& start) const override {
    Body body = Rules::spawn(stats, start);
    if (declared_->setsState && description().parent == nullptr) body.state = description().states.front();
    if (start.course || stats.slope() != 0) body.sideOn = isSideOn(stats);
    if (const double half = bodyWidthOf(stats) / 2; start.course)
      body.height = body.floorHeight = static_cast<float>(start.course->groundBetween(-half, half).value_or(0));
    if (declared_->hasStart) inOwnUnits(stats, body, [&] { borrow()->start(stats, body); });
    return body;
  }

  void correctState(const Stats& stats, const Input& input, const Body& before, State state,
                    Body& body) const override {
    if (const Rules* parent = description().parent)
      inOwnUnits(stats, body, [&] { parent->correctState(stats, input, before, state, body); });
    body.state = state;
  }

  void land(const Stats& stats, Body& body) const override {
    const Rules* parent = description().parent;
    parent != nullptr ? inOwnUnits(stats, body, [&] { parent->land(stats, body); }) : Rules::land(stats, body);
  }

 private:
  template <class Play>
  StepResult played(const Stats& stats, Body& body, Play play) const {
    if (!stats.tileSize) return play();
    StepResult result;
    inOwnUnits(stats, body, [&] { result = play(); });
    result.forwardSpeed /= *stats.tileSize;
    result.turning = result.turning / *stats.tileSize;
    if (!declared_->setsState) body.state = stateOfMotion(body, description().restSpeed);
    return result;
  }

  struct GiveBack {
    void operator()(Instance* instance) const { instance->busy.store(false, std::memory_order_release); }
  };
  using Loan = std::unique_ptr<Instance, GiveBack>;

  /// An instance keeps nothing between frames, so any free one will do; the one that this thread had last is quickest.
  [[nodiscard]] Loan borrow() const {
    thread_local const Script* lastScript = nullptr;
    thread_local Instance* last = nullptr;
    const auto take = [](Instance* instance) { return !instance->busy.exchange(true, std::memory_order_acquire); };
    if (lastScript == this && take(last)) return Loan(last);
    const std::lock_guard lock(mutex_);
    const auto free =
        std::find_if(instances_.begin(), instances_.end(), [&](const auto& instance) { return take(instance.get()); });
    last =
        free != instances_.end()
            ? free->get()
            : instances_
                  .emplace_back(std::make_unique<Instance>(description().name, description().path, source_, declared_))
                  .get();
    lastScript = this;
    return Loan(last);
  }

  std::string source_;
  mutable std::unique_ptr<Declarations> declared_;
  mutable std::mutex mutex_;
  mutable std::vector<std::unique_ptr<Instance>> instances_;
};

}  // namespace

std::unique_ptr<Controller> load(const std::string& name, const std::string& path, std::string source) {
  return std::make_unique<Script>(name, path, std::move(source));
}

void sendOutputTo(std::function<void(const std::string&)> sink) { printSink = std::move(sink); }

}  // namespace locosim::script
