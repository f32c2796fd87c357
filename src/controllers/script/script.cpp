#include "controllers/script/script.hpp"

#include <algorithm>
#include <list>

#include "base/format.hpp"
#include "controllers/script/lanes/cohort.hpp"
#include "controllers/script/own_units.hpp"
#include "sim/play/abilities.hpp"

namespace locosim::script {
namespace {

class Script final : public Rules {
 public:
  Script(const std::string& name, const std::string& path, std::string source)
      : source_(std::move(source)),
        first_(Instance::open(name, path, source_)),
        declared_(first_, name, path, source_) {
    instances_.emplace_back(first_, declared_).busy = false;
  }

  [[nodiscard]] const Description& description() const override { return declared_.description; }

  [[nodiscard]] std::unique_ptr<Character> begin(const Stats& stats, const Start& start, double fps) const override {
    std::unique_ptr<Character> member = lanes::beginInCohort(stats, start, fps);
    return member ? std::move(member) : Rules::begin(stats, start, fps);
  }

  [[nodiscard]] std::unique_ptr<Cohort> gather(std::span<const Stats> presets, InstructionSet set) const override {
    return lanes::cohortOf(declared_, presets, set, [this](const lanes::Purpose& purpose) {
      const std::optional<lanes::Program>& program = loweredFor(purpose).program;
      return program ? &*program : nullptr;
    });
  }

  [[nodiscard]] std::optional<LanesReport> lanes() const override {
    const lanes::Lowered& lowered = loweredFor({description().tileSize});
    std::vector<std::string> lines;
    for (const auto& [line, reason] : lowered.detours)
      lines.push_back(line > 0 ? fmt::format("line {} has {}", line, reason) : reason);
    return LanesReport{lowered.program.has_value(), join(lines, "; "),
                       [&] { return listingOf(lowered.program.value()); }};
  }

  StepResult step(const Stats& stats, const PreparedInput& prepared, Body& body) const override {
    return playedInOwnUnits(declared_, stats, body, [&] { return borrow()->step(stats, prepared, body); });
  }

  StepResult explain(const Stats& stats, const PreparedInput& prepared, Body& body, Explanation& into) const override {
    return playedInOwnUnits(declared_, stats, body, [&] { return borrow()->explain(stats, prepared, body, into); });
  }

  [[nodiscard]] Body spawn(const Stats& stats, const Start& start) const override {
    Body body = Rules::spawn(stats, start);
    if (declared_.setsState && description().parent == nullptr) body.state = description().states.front();
    if (start.course || stats.slope() != 0) body.sideOn = isSideOn(stats);
    if (const double half = bodyWidthOf(stats) / 2; start.course)
      body.height = body.floorHeight = static_cast<float>(start.course->groundBetween(-half, half).value_or(0));
    if (declared_.hasStart) inOwnUnits(stats, body, [&] { borrow()->start(stats, body); });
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
  /// It is lowered when it is first needed, so a single run never pays for that.
  const lanes::Lowered& loweredFor(const lanes::Purpose& purpose) const {
    const std::lock_guard lock(lowering_);
    for (const auto& [known, lowered] : lowered_) {
      if (known == purpose) return lowered;
    }
    return lowered_.emplace_back(purpose, lanes::lowerFrame(borrow()->sealed(), declared_, purpose)).second;
  }

  struct GiveBack {
    void operator()(Instance* instance) const { instance->busy.store(false, std::memory_order_release); }
  };
  using Loan = std::unique_ptr<Instance, GiveBack>;

  /// An instance keeps nothing between frames, so any free one will do; the one that this thread had last is quickest.
  [[nodiscard]] Loan borrow() const {
    thread_local const Script* lastScript = nullptr;
    thread_local Instance* last = nullptr;
    const auto take = [](Instance& instance) { return !instance.busy.exchange(true, std::memory_order_acquire); };
    if (lastScript == this && take(*last)) return Loan(last);
    const std::lock_guard lock(mutex_);
    const auto free = std::ranges::find_if(instances_, take);
    last = free != instances_.end()
               ? &*free
               : &instances_.emplace_back(Instance::open(description().name, description().path, source_), declared_);
    lastScript = this;
    return Loan(last);
  }

  std::string source_;
  Sandbox& first_;
  Declarations declared_;
  mutable std::mutex lowering_;
  mutable std::deque<std::pair<lanes::Purpose, lanes::Lowered>> lowered_;
  mutable std::mutex mutex_;
  mutable std::list<Instance> instances_;
};

}  // namespace

std::unique_ptr<Controller> load(const std::string& name, const std::string& path, std::string source) {
  return std::make_unique<Script>(name, path, std::move(source));
}

void sendOutputTo(std::function<void(const std::string&)> sink) { printSink = std::move(sink); }

}  // namespace locosim::script
